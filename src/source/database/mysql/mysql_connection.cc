#include <charconv>

#include "base/percent_encoding.h"
#include "source/database/errors.h"
#include "source/database/mysql/mysql_session.h"
#include "source/database/mysql/mysql_types.h"

namespace beehaul::database {
namespace {

struct MysqlPlace {
  std::string host;
  unsigned port = 0;
  std::string database;
  std::string socket;
};

// "host:3306/shop", "[::1]/shop" or "/shop?socket=/run/mysqld/mysqld.sock".
MysqlPlace ParseMysqlPlace(const Address& address) {
  const auto refuse = [&] {
    return Error(ErrorKind::kUsage, "database.url", "cannot read this MySQL URL")
        .With("database", address.shown)
        .Hint(
            "write mysql://user@host:port/db, perhaps with ?socket=PATH; TLS is set in ~/.my.cnf");
  };
  const auto take_after = [](std::string_view& text, size_t mark) {
    const std::string_view after = mark == std::string_view::npos ? "" : text.substr(mark + 1);
    text = text.substr(0, mark);
    return after;
  };
  MysqlPlace place;
  std::string_view rest = address.rest;
  if (std::string_view key = take_after(rest, rest.find('?')); !key.empty()) {
    place.socket = PercentDecode(take_after(key, key.find('=')));
    if (key != "socket") throw refuse();
  }
  place.database = PercentDecode(take_after(rest, rest.find('/')));
  const std::string_view port =
      take_after(rest, rest.find(':', rest.starts_with('[') ? rest.find(']') : 0));
  if (std::from_chars(port.data(), port.data() + port.size(), place.port).ptr !=
      port.data() + port.size()) {
    throw refuse();
  }
  place.host = rest.starts_with('[') ? rest.substr(1, rest.size() - 2) : rest;
  return place;
}

class MysqlConnection final : public Connection {
 public:
  explicit MysqlConnection(Address address) : address_(std::move(address)) {
    constexpr unsigned kTimeoutSeconds = 20;
    constexpr unsigned kNo = 0;
    constexpr unsigned kTcp = 1;
    const MysqlPlace place = ParseMysqlPlace(address_);
    const auto given = [](const std::string& text) {
      return text.empty() ? nullptr : text.c_str();
    };
    mysql_.options(handle(), Libmariadb::kConnectTimeout, &kTimeoutSeconds);
    mysql_.options(handle(), Libmariadb::kReadDefaultGroup, "beehaul");
    mysql_.options(handle(), Libmariadb::kCharsetName, "utf8mb4");
    // Otherwise a server could ask for any of this user's files.
    mysql_.options(handle(), Libmariadb::kLocalInfile, &kNo);
    // "localhost" would mean the socket, whatever the port.
    if (place.port != 0 && place.socket.empty())
      mysql_.options(handle(), Libmariadb::kProtocol, &kTcp);
    if (mysql_.real_connect(handle(), given(place.host), given(address_.user),
                            given(address_.password.Reveal()), given(place.database), place.port,
                            given(place.socket), 0) == nullptr) {
      Fail();
    }
    for (const char* setting :
         {"SET NAMES utf8mb4", kMysqlSettings, "SET SESSION TRANSACTION READ ONLY"}) {
      Stream(setting, [](char**, const Libmariadb::Length*, size_t) {});
    }
  }

  TextRows Query(const std::string& sql) override {
    TextRows rows;
    Stream(sql, [&](char** values, const Libmariadb::Length* lengths, size_t count) {
      auto& row = rows.emplace_back(count);
      for (size_t c = 0; c < count; ++c) {
        if (values[c] != nullptr) row[c].emplace(values[c], lengths[c]);
      }
    });
    return rows;
  }

  std::vector<ResultColumn> Describe(const std::string& select) override {
    const std::unique_ptr<void, char (*)(void*)> statement(mysql_.stmt_init(handle()),
                                                           mysql_.stmt_close);
    if (mysql_.stmt_prepare(statement.get(), select.data(), select.size()) != 0) Fail();
    const Handle result(mysql_.stmt_result_metadata(statement.get()), mysql_.free_result);
    std::vector<ResultColumn> columns(result ? mysql_.num_fields(result.get()) : 0);
    for (unsigned c = 0; c < columns.size(); ++c)
      columns[c] = MysqlColumn(*mysql_.fetch_field_direct(result.get(), c));
    return columns;
  }

  void Fetch(const std::string& select, RowCollector& rows) override {
    Stream(select, [&](char** values, const Libmariadb::Length* lengths, size_t count) {
      if (count != rows.columns().size())
        throw DatabaseError("40000", "the table was altered", address_.shown);
      for (size_t c = 0; c < count; ++c) {
        values[c] == nullptr ? rows.AddNull(c) : rows.AddText(c, {values[c], lengths[c]});
      }
      rows.EndRows(1);
    });
  }

  void Interrupt() noexcept override { mysql_.cancel(handle()); }

  std::string QuoteName(const std::string& name) const override { return Enclose(name, '`'); }
  std::string FoldName(const std::string& name) const override { return name; }

  std::string PrimaryKey(const TableName& table) override {
    constexpr size_t kColumnName = 4;
    const TextRows key =
        Query("SHOW KEYS FROM " + table.sql + " WHERE Key_name = 'PRIMARY' AND Seq_in_index = 1");
    return key.empty() ? "" : key[0].at(kColumnName).value_or("");
  }

  bool ShareSnapshot(const TableName& table, const Connections& others) override {
    return ShareMysqlSnapshot(*this, table, others, [&] { return ConnectToMysql(address_); });
  }
  bool StatementsAreSnapshots(const TableName& table) override {
    return IsInnodbTable(*this, table);
  }
  std::optional<std::set<std::string>> OpenWriters(const TableName& /*table*/) override {
    return OpenMysqlWriters(*this);
  }

 private:
  using Handle = std::unique_ptr<void, void (*)(void*)>;

  void* handle() const { return connection_.get(); }

  template <typename TakeRow>
  void Stream(const std::string& sql, TakeRow take) {
    if (mysql_.real_query(handle(), sql.data(), sql.size()) != 0) Fail();
    if (const Handle result{mysql_.use_result(handle()), mysql_.free_result}) {
      const size_t count = mysql_.num_fields(result.get());
      try {
        while (char** values = mysql_.fetch_row(result.get()))
          take(values, mysql_.fetch_lengths(result.get()), count);
      } catch (...) {
        Interrupt();  // Freeing the result would otherwise read all the rest of it.
        throw;
      }
    }
    // Only this says whether the rows ended or were cut off.
    if (mysql_.error_number(handle()) != 0) Fail();
  }

  [[noreturn]] void Fail() const {
    throw DatabaseError(SharperState(mysql_.sqlstate(handle()), mysql_.error_number(handle())),
                        mysql_.error(handle()), address_.shown);
  }

  const Libmariadb& mysql_ = Libmariadb::Get();
  Address address_;
  Handle connection_{mysql_.init(nullptr), mysql_.close};
};

}  // namespace

std::unique_ptr<Connection> ConnectToMysql(const Address& address) {
  return std::make_unique<MysqlConnection>(address);
}

}  // namespace beehaul::database
