// five_rows TARGET [CONF_DIR KEYTAB]
// TARGET is people.orc, hdfs:/user/etl/orc_test/output.orc or hive:people.
#include <beehaul/writer.h>

#include <iostream>

int main(int argc, char** argv) try {
  beehaul::WriteSpec spec{.target = argc > 1 ? argv[1] : "people.orc"};
  if (argc > 3) spec.cluster = {.conf = argv[2], .keytab = argv[3]};

  beehaul::Writer writer(beehaul::Schema::Parse("id int, name string, age int"), spec);
  writer.AppendRow({1, "zhangsan", 20});
  writer.AppendRow({2, "lisi", 25});
  writer.AppendRow({3, "wangwu", 30});
  writer.AppendRow({4, "zhaoliu", 28});
  writer.AppendRow({5, "tianqi", 22});
  std::cout << writer.Finish().rows_written << " rows written\n";
} catch (const beehaul::Error& error) {
  std::cerr << error.Describe();
  return static_cast<int>(error.kind());
}
