#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "base/strings.h"
#include "source/database/mysql/mysql_session.h"
#include "source/database/odbc/fetch.h"
#include "source/database/odbc/odbc_types.h"

namespace beehaul::database::odbc {
namespace {

// Braces keep a value from being read as more attributes; not every driver knows them, though.
std::string Attribute(std::string_view key, const std::string& value) {
  if (value.empty()) return {};
  if (value.find_first_of(";{} ") == std::string::npos) return fmt::format("{}={};", key, value);
  const std::string doubled = Enclose(value, '}');
  return fmt::format("{}={{{};", key, doubled.substr(1));
}

class OdbcConnection final : public Connection {
 public:
  explicit OdbcConnection(Address address)
      : address_(std::move(address)), environment_(kEnvironment, nullptr, address_.shown) {
    constexpr int kVersionAttribute = 200;
    constexpr Small kDbmsName = 17;
    constexpr Small kIdentifierCase = 28;
    constexpr Small kIdentifierQuote = 29;
    environment_.Check(sql_.SetEnvAttr(environment_.raw(), kVersionAttribute, 3, 0));
    // Which attributes a driver needs is known only once it has answered.
    Open("");
    quirks_ = &QuirksOf(Info<std::array<char, 128>>(kDbmsName).data());
    if (!quirks_->attributes.empty()) Open(quirks_->attributes);
    name_case_ = Info<Small>(kIdentifierCase);
    quote_ = Info<std::array<char, 8>>(kIdentifierQuote)[0];
    if (!quirks_->settings.empty()) OdbcConnection::Query(std::string(quirks_->settings));
  }

  TextRows Query(const std::string& sql) override {
    const Running statement(*this);
    statement.Check(sql_.ExecDirect(statement.raw(), sql.c_str(), kTerminated));
    return AllRows(statement);
  }

  std::vector<ResultColumn> Describe(const std::string& select) override {
    const Running statement(*this);
    statement.Check(sql_.Prepare(statement.raw(), select.c_str(), kTerminated));
    return DescribeColumns(statement, *quirks_);
  }

  void Fetch(const std::string& select, RowCollector& rows) override {
    const Running statement(*this);
    statement.Check(sql_.Prepare(statement.raw(), select.c_str(), kTerminated));
    statement.Check(sql_.Execute(statement.raw()));
    FetchRows(statement, *quirks_, rows);
  }

  void Interrupt() noexcept override {
    const std::scoped_lock lock(mutex_);
    if (running_ != nullptr) sql_.Cancel(running_);
  }

  std::string QuoteName(const std::string& name) const override {
    return Enclose(name, quote_ == '`' ? '`' : '"');
  }

  std::string FoldName(const std::string& name) const override {
    constexpr Small kUpper = 1;
    constexpr Small kLower = 2;
    std::string folded = name_case_ == kLower ? Lowercase(name) : name;
    for (char& c : folded) {
      if (name_case_ == kUpper && c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    }
    return folded;
  }

  std::string MomentLiteral(const Type& type, const std::string& text) const override {
    return fmt::format("{{{} '{}'}}", type.kind == TypeKind::kDate ? "d" : "ts", text);
  }

  std::string PrimaryKey(const TableName& table) override {
    constexpr size_t kColumnName = 3;
    constexpr size_t kPlaceInKey = 4;
    const std::vector<std::string>& parts = table.parts;
    const char* owner = parts.size() > 1 ? parts[parts.size() - 2].c_str() : nullptr;
    const char* catalog = quirks_->is_mysql ? std::exchange(owner, nullptr) : nullptr;
    const Running statement(*this);
    statement.Check(sql_.PrimaryKeys(statement.raw(), catalog, catalog != nullptr ? kTerminated : 0,
                                     owner, owner != nullptr ? kTerminated : 0,
                                     parts.back().c_str(), kTerminated));
    for (const auto& row : AllRows(statement)) {
      if (row.at(kPlaceInKey) == "1") return row[kColumnName].value_or("");
    }
    return {};
  }

  bool ShareSnapshot(const TableName& table, const Connections& others) override {
    return quirks_->is_mysql &&
           ShareMysqlSnapshot(*this, table, others, [&] { return ConnectThroughOdbc(address_); });
  }
  bool StatementsAreSnapshots(const TableName& table) override {
    return quirks_->is_mysql ? IsInnodbTable(*this, table) : quirks_->statements_are_snapshots;
  }
  // MariaDB's driver ignores NO_CACHE before 3.1.17.
  bool BuffersResults() const override {
    constexpr Small kDriverVersion = 7;
    return quirks_->is_mysql &&
           std::string_view(Info<std::array<char, 64>>(kDriverVersion).data()) < "03.01.0017";
  }
  std::optional<std::set<std::string>> OpenWriters(const TableName& /*table*/) override {
    return quirks_->is_mysql ? OpenMysqlWriters(*this) : std::nullopt;
  }

 private:
  class Link : public Handle {
   public:
    using Handle::Handle;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link() { Library::Get().Disconnect(raw()); }
  };

  // A statement that Interrupt() can reach.
  class Running : public Handle {
   public:
    explicit Running(OdbcConnection& owner)
        : Handle(kStatement, owner.link_.get(), owner.address_.shown), owner_(owner) {
      const std::scoped_lock lock(owner_.mutex_);
      owner_.running_ = raw();
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running() {
      const std::scoped_lock lock(owner_.mutex_);
      owner_.running_ = nullptr;
    }

   private:
    OdbcConnection& owner_;
  };

  void Open(std::string_view attributes) {
    constexpr int kLoginTimeoutAttribute = 103;
    constexpr intptr_t kTimeoutSeconds = 20;
    link_ = std::make_unique<Link>(kConnection, &environment_, address_.shown);
    sql_.SetConnectAttr(link_->raw(), kLoginTimeoutAttribute, kTimeoutSeconds, 0);
    const std::string text = address_.rest + Attribute("UID", address_.user) +
                             Attribute("PWD", address_.password.Reveal()) + std::string(attributes);
    link_->Check(sql_.DriverConnect(link_->raw(), nullptr, text.c_str(), kTerminated, nullptr, 0,
                                    nullptr, 0));
  }

  template <typename T>
  T Info(Small what) const {
    T answer{};
    Small length = 0;
    link_->Check(sql_.GetInfo(link_->raw(), what, &answer, sizeof answer, &length));
    return answer;
  }

  TextRows AllRows(const Handle& statement) const {
    Small count = 0;
    statement.Check(sql_.NumResultCols(statement.raw(), &count));
    TextRows rows;
    while (count > 0 && statement.Check(sql_.Fetch(statement.raw()))) {
      auto& row = rows.emplace_back();
      for (Small c = 0; c < count; ++c) row.push_back(WholeValue(statement, c, CType::kChar));
    }
    return rows;
  }

  const Library& sql_ = Library::Get();
  Address address_;
  Handle environment_;
  std::unique_ptr<Link> link_;
  const Quirks* quirks_ = nullptr;
  Small name_case_ = 0;
  char quote_ = '"';
  std::mutex mutex_;
  void* running_ = nullptr;
};

}  // namespace
}  // namespace beehaul::database::odbc

namespace beehaul::database {

std::unique_ptr<Connection> ConnectThroughOdbc(const Address& address) {
  return std::make_unique<odbc::OdbcConnection>(address);
}

}  // namespace beehaul::database
