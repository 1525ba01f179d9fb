#include "hive/connect.h"

#include <array>
#include <charconv>

#include "base/strings.h"
#include "hive/server_errors.h"
#include "hive/wire/dial.h"
#include "hive/wire/operation.h"

namespace beehaul::hive {
namespace {

// V6: the first with columnar results, and the last that every server knows.
constexpr int32_t kProtocolVersion = 5;
constexpr int32_t kInfoProductName = 17;
constexpr int32_t kInfoProductVersion = 18;
// A statement is compiled, and a fetch may scan files, within one call.
constexpr std::chrono::minutes kStatementSilence{5};
constexpr std::chrono::seconds kCourtesySilence{10};
// Servers expire idle sessions, and firewalls drop idle connections without a word.
constexpr std::chrono::seconds kTrustedIdleTime{30};

Product ProductNamed(std::string_view name) {
  const std::string lower = Lowercase(name);
  if (lower.find("spark") != std::string::npos) return Product::kSpark;
  if (lower.find("impala") != std::string::npos) return Product::kImpala;
  return lower.find("hive") != std::string::npos ? Product::kHive : Product::kOther;
}

wire::OpenSessionRequest SessionRequestFor(const HiveUrl& url, const std::string& database) {
  wire::OpenSessionRequest request;
  request.protocol = kProtocolVersion;
  auto& configuration = request.configuration;
  configuration["use:database"] = database;
  for (const auto& [key, value] : url.settings) configuration["set:hiveconf:" + key] = value;
  for (const auto& [key, value] : url.variables) configuration["set:hivevar:" + key] = value;
  if (const auto user = url.Option("hive.server2.proxy.user")) {
    configuration["hive.server2.proxy.user"] = *user;
  }
  return request;
}

class ThriftClient final : public Client {
 public:
  ThriftClient(ConnectOptions options, const Runtime& runtime)
      : options_(std::move(options)), runtime_(runtime) {
    OpenSession();
  }

  ~ThriftClient() override {
    try {
      service_->channel().SetSilenceLimit(kCourtesySilence);
      wire::SessionRequest request;
      request.session = session_;
      service_->Call<wire::StatusReply>("CloseSession", request);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // The server ends the session when the connection goes, or when it has been idle.
    }
  }

  std::unique_ptr<Result> Run(const std::string& statement) override {
    if (!IsAlive()) {
      if (options_.reconnect == Reconnect::kNever) {
        throw Error(ErrorKind::kUnreachable, net::kClosed, "the Hive session has ended")
            .With("server", server_.address);
      }
      OpenSession();
    }
    service_->channel().SetSilenceLimit(SilenceLimit(options_.url, kStatementSilence));
    try {
      std::unique_ptr<Result> result = RunOperation(service_, session_, statement, runtime_);
      last_used_ = std::chrono::steady_clock::now();
      return result;
    } catch (Error& error) {
      error.With("statement", StatementOutline(statement));
      throw;
    }
  }

  const ServerInfo& server() override { return server_; }

  std::string default_database() override {
    return options_.url.database.empty() ? "default" : Lowercase(options_.url.database);
  }

 private:
  void OpenSession() {
    Dial(options_, runtime_, [&](Line line) {
      auto service = std::make_shared<Service>(std::move(line.channel));
      wire::OpenSessionRequest request = SessionRequestFor(options_.url, default_database());
      if (line.names_user_in_session) request.__set_user(line.user);
      const auto reply = service->Call<wire::OpenSessionReply>("OpenSession", request);
      if (!Succeeded(reply.status)) throw SessionError(reply.status.message);
      service_ = std::move(service);
      session_ = reply.session;
      server_ = {.address = line.address, .user = line.user};
      Identify();
    });
    last_used_ = std::chrono::steady_clock::now();
  }

  void Identify() {
    server_.name = ServerWords(AskInfo(kInfoProductName).value.text);
    server_.version = ServerWords(AskInfo(kInfoProductVersion).value.text);
    server_.product = ProductNamed(server_.name);
    std::vector<std::string_view> parts = SplitAt(server_.version, '.');
    parts.resize(3);
    const std::array numbers = {&server_.major, &server_.minor, &server_.patch};
    for (size_t i = 0; i < numbers.size(); ++i) {
      std::from_chars(parts[i].data(), parts[i].data() + parts[i].size(), *numbers[i]);
    }
  }

  wire::InfoReply AskInfo(int32_t subject) {
    wire::InfoRequest request;
    request.session = session_;
    request.subject = subject;
    return service_->Call<wire::InfoReply>("GetInfo", request);
  }

  // Asked before a statement is sent, because afterwards a dead session leaves its fate unknown.
  bool IsAlive() {
    if (service_->broken() || service_->channel().HasEnded()) return false;
    if (std::chrono::steady_clock::now() - last_used_ < kTrustedIdleTime) return true;
    try {
      service_->channel().SetSilenceLimit(kCourtesySilence);
      return Succeeded(AskInfo(kInfoProductName).status);
    } catch (const Error&) {
      return false;
    }
  }

  static Error SessionError(std::string_view message) {
    Error verdict = StatementError(message, /*started=*/false);
    if (verdict.code() != kStatementRefused && verdict.code() != kStatementFailed) return verdict;
    return Error(ErrorKind::kUsage, "hive.session_refused",
                 "the Hive server would not open a session")
        .With("server says", ServerWords(message))
        .Hint("check the database, the settings and the proxy user of the Hive URL");
  }

  ConnectOptions options_;
  const Runtime& runtime_;
  std::shared_ptr<Service> service_;
  wire::SessionHandle session_;
  ServerInfo server_;
  std::chrono::steady_clock::time_point last_used_;
};

}  // namespace

std::unique_ptr<Client> Connect(ConnectOptions options, const Runtime& runtime) {
  return std::make_unique<ThriftClient>(std::move(options), runtime);
}

}  // namespace beehaul::hive
