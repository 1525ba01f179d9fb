#include "crafted_file.h"

namespace beehaul::orc {
namespace {

// Asserts that reading fails with `code`, says `words`, and names the file.
void ExpectRefused(const std::string& bytes, const char* code, const char* words) {
  try {
    ReadTexts(bytes);
    ADD_FAILURE() << "read a file that should fail with: " << words;
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code);
    EXPECT_NE(error.Describe().find(words), std::string::npos) << error.Describe();
    EXPECT_NE(error.Describe().find("crafted.orc"), std::string::npos);
  }
}

CraftedFile ThreeInts() {
  return CraftedFile::Of({StoredKind::kInt}, 3, {{1, StreamKind::kData, SignedRun({1, 2, 3})}});
}

std::string NumberField(uint32_t number, uint64_t value) {
  return Varint(number << 3) + Varint(value);
}

TEST(DamagedFile, TellsOtherFilesFromCutOnes) {
  ExpectRefused("", kNotOrc, "not an ORC file");
  ExpectRefused("id,name\n1,Ann\n", kNotOrc, "not an ORC file");
  const std::string whole = ThreeInts().Spell();
  ASSERT_EQ(ReadTexts(whole), (Texts{"1", "2", "3"}));
  for (size_t size = kMagic.size(); size < whole.size(); ++size) {
    EXPECT_THROW(ReadTexts(whole.substr(0, size)), Error) << size;
  }
  ExpectRefused(whole.substr(0, whole.size() - 1), kDamagedFile, "cut short");
}

TEST(DamagedFile, ChecksLengthsAndCountsAgainstEachOther) {
  CraftedFile file = ThreeInts();
  file.postscript_extra = NumberField(field::postscript::kMetadataLength, UINT64_MAX);
  ExpectRefused(file.Spell(), kDamagedFile, "longer than the file");
  file.postscript_extra = NumberField(field::postscript::kMetadataLength, 1);
  ExpectRefused(file.Spell(), kDamagedFile, "outside the file");

  file = ThreeInts();
  file.footer_extra = NumberField(field::footer::kRows, 2);
  ExpectRefused(file.Spell(), kDamagedFile, "counts 2 rows and its stripes 3");
  file.footer_extra = NumberField(field::footer::kTypes, 2);
  ExpectRefused(file.Spell(), kDamagedFile, "wrong type");

  file = ThreeInts();
  file.rows = uint64_t{1} << 32;
  ExpectRefused(file.Spell(), kDamagedFile, "ends before its last value");
}

TEST(DamagedFile, RefusesByNameWhatItCannotRead) {
  CraftedFile file = ThreeInts();
  file.postscript_extra = NumberField(field::postscript::kCompression, 6);
  ExpectRefused(file.Spell(), kUnsupported, "Brotli");
  file.postscript_extra =
      NumberField(field::postscript::kVersion, 1) + NumberField(field::postscript::kVersion, 9999);
  ExpectRefused(file.Spell(), kUnsupported, "later than 0.12");

  file = ThreeInts();
  protozero::pbf_writer(file.footer_extra).add_string(field::footer::kEncryption, "");
  ExpectRefused(file.Spell(), kUnsupported, "encrypted");
}

TEST(DamagedFile, RefusesTypesThatLoopOrNestWithoutEnd) {
  CraftedFile file = CraftedFile::Of({StoredKind::kList, {1}}, 1, {});
  ExpectRefused(file.Spell(), kDamagedFile, "do not form a tree");
  file.types.pop_back();
  for (uint32_t i = 1; i < 50'000; ++i) file.types.push_back({StoredKind::kList, {i + 1}});
  ExpectRefused(file.Spell(), kUnsupported, "more than 100 deep");
}

TEST(DamagedFile, DoesNotAllocateWhatALengthClaims) {
  const std::string huge = UnsignedRun({INT32_MAX, INT32_MAX});
  CraftedFile texts = CraftedFile::Of({StoredKind::kString}, 2, {{1, StreamKind::kLength, huge}});
  ExpectRefused(texts.Spell(), kDamagedFile, "more than 1024 MiB");
  texts.dictionary_size = UINT32_MAX;
  ExpectRefused(texts.Spell(), kDamagedFile, "more than 1024 MiB");

  CraftedFile lists =
      CraftedFile::Of({StoredKind::kList, {2}}, 2, {{1, StreamKind::kLength, huge}});
  lists.types.push_back({StoredKind::kStruct});
  ExpectRefused(lists.Spell(), kDamagedFile, "more than 1024 MiB");
}

TEST(DamagedFile, RefusesValuesOutsideTheirRange) {
  const auto wide =
      CraftedFile::Of({StoredKind::kShort}, 1, {{1, StreamKind::kData, SignedRun({32'768})}});
  ExpectRefused(wide.Spell(), kDamagedFile, "out of range");

  auto texts = CraftedFile::Of({StoredKind::kString}, 1,
                               {{1, StreamKind::kData, UnsignedRun({1})},
                                {1, StreamKind::kLength, UnsignedRun({1})},
                                {1, StreamKind::kDictionaryData, "a"}});
  texts.dictionary_size = 1;
  ExpectRefused(texts.Spell(), kDamagedFile, "not in its dictionary");

  auto choice =
      CraftedFile::Of({StoredKind::kUnion, {2}}, 1, {{1, StreamKind::kData, BytesOf({0xff, 1})}});
  choice.types.push_back({StoredKind::kInt});
  ExpectRefused(choice.Spell(), kDamagedFile, "picks a type");
}

}  // namespace
}  // namespace beehaul::orc
