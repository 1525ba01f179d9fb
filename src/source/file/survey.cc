#include "source/file/survey.h"

#include <numeric>
#include <set>

#include "base/strings.h"
#include "column/moment_text.h"
#include "source/file/text_reader.h"

namespace beehaul::text {
namespace {

constexpr uint64_t kSampledValues = 50'000;
constexpr int kSampledBatches = 8;

template <typename T>
std::optional<T> OnlyOne(const std::set<T>& found) {
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

// A column follows its own values, and where those leave doubt, the other columns if they agree.
std::vector<Spelling> SettleSpellings(const std::vector<ColumnProfile>& profiles,
                                      const TextOptions& options, const std::string& delimiter) {
  const Spelling given = GivenSpelling(options);
  const auto own_mark = [&](const ColumnProfile& profile) {
    const std::optional<DecimalMark> mark = profile.decimal_mark();
    // Between commas, "1,2" is a list more often than a number; 10.200.100.250 is an address.
    const bool doubtful =
        mark == DecimalMark::kComma && delimiter != ";" &&
        !(delimiter == "," ? profile.has_typical_decimal_commas() : profile.has_decimal_commas());
    return doubtful ? std::nullopt : mark;
  };
  std::set<DecimalMark> marks;
  std::set<DateOrder> orders;
  for (const ColumnProfile& profile : profiles) {
    const std::optional<DecimalMark> mark = own_mark(profile);
    const std::optional<DateOrder> order = profile.date_order();
    if (mark && profile.IsMostlyNumbers()) marks.insert(*mark);
    if (order && profile.IsMostlyMoments()) orders.insert(*order);
  }
  const DecimalMark usual_mark = OnlyOne(marks).value_or(
      delimiter == ";" || !marks.empty() ? DecimalMark::kUnknown : DecimalMark::kLikelyPoint);

  std::vector<Spelling> spellings(profiles.size(), given);
  for (size_t i = 0; i < profiles.size(); ++i) {
    Spelling& spelling = spellings[i];
    if (!options.decimal_mark) spelling.decimal_mark = own_mark(profiles[i]).value_or(usual_mark);
    spelling.date_order =
        profiles[i].date_order().value_or(OnlyOne(orders).value_or(DateOrder::kUnknown));
    spelling.offsets = profiles[i].has_offsets();
  }
  return spellings;
}

}  // namespace

bool Survey::IsAmbiguous(size_t column, const Type& type) const {
  if (type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp) {
    return profiles[column].HasAmbiguousDate(spellings[column]);
  }
  return type.kind != TypeKind::kBoolean && StorageOf(type) != Storage::kText &&
         profiles[column].HasAmbiguousNumber(spellings[column]);
}

Spelling GivenSpelling(const TextOptions& options) {
  Spelling spelling{.date_pattern = CompileTimePattern(options.date_format),
                    .timestamp_pattern = CompileTimePattern(options.timestamp_format)};
  if (options.decimal_mark) {
    spelling.decimal_mark =
        *options.decimal_mark == ',' ? DecimalMark::kComma : DecimalMark::kPoint;
  }
  return spelling;
}

Survey SurveyText(TextFiles& files, bool whole, Runtime& runtime) {
  const std::string& delimiter = files.FirstLayout().dialect.delimiter;
  const std::string_view null_text = files.FirstLayout().dialect.null_text;
  const size_t width = files.column_names().size();
  TextReading reading{.end_file = files.files().size(),
                      .columns = std::vector<size_t>(width),
                      .parsers = std::vector(width, ValueParser(Type())),
                      .keep_pipes = true,
                      .read_ahead = whole};
  std::iota(reading.columns.begin(), reading.columns.end(), 0);
  const std::unique_ptr<BatchReader> reader = ReadText(files, std::move(reading), runtime);

  const Spelling given = GivenSpelling(files.rules().options);
  Survey survey{.profiles = std::vector<ColumnProfile>(width)};
  uint64_t rows = 0;
  for (int batches = 0; whole || (rows * width < kSampledValues && batches < kSampledBatches);
       ++batches) {
    std::optional<Batch> batch = reader->Next();
    survey.whole = !batch;
    if (survey.whole) break;
    runtime.workers().ForEach(width, [&](size_t column) {
      ColumnProfile profile = survey.profiles[column];  // neighbours would share cache lines
      Buffer<std::string_view>& texts = batch->columns[column].texts;
      for (std::string_view& text : texts) {
        if (!null_text.empty() && Trim(text) == null_text) text = EmptyText();
      }
      profile.AddAll(texts, given);
      survey.profiles[column] = profile;
    });
    rows += batch->rows;
    if (whole)
      runtime.Advance({.phase = "inferring", .rows = rows, .bytes_done = reader->BytesRead()});
  }
  survey.spellings = SettleSpellings(survey.profiles, files.rules().options, delimiter);
  return survey;
}

}  // namespace beehaul::text
