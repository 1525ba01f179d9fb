#include "hive/wire/operation.h"

#include <algorithm>
#include <thread>

#include "hive/connect.h"
#include "hive/server_errors.h"
#include "hive/wire/rows.h"

namespace beehaul::hive {
namespace {

using std::chrono::milliseconds;

enum OperationState {
  kFinished = 2,
  kCancelled = 3,
  kClosed = 4,
  kFailed = 5,
  kUnknown = 6,
  kTimedOut = 8
};

// How long a statement may run on after a stop request.
constexpr milliseconds kGraceAfterStop{2000};
constexpr milliseconds kLongestPause{500};
// Fetches grow from JDBC's size to the server's usual limit, while the rows stay small.
constexpr size_t kFirstFetchRows = 1'000;
constexpr size_t kMaxFetchRows = 10'000;
constexpr size_t kFetchBytes = size_t{8} << 20;

Error ReplyLost(ErrorKind kind, std::string cause) {
  return Error(kind, kReplyLost, "Hive's answer to a statement never came")
      .With("cause", std::move(cause))
      .Hint("find out whether the statement took effect before running it again");
}

Error ReplyLost(const Error& cause) {
  const bool stopped = cause.kind() == ErrorKind::kCancelled;
  Error lost = ReplyLost(stopped ? ErrorKind::kCancelled : ErrorKind::kUnreachable, cause.what());
  for (const auto& [label, value] : cause.evidence()) lost.With(label, value);
  return lost;
}

bool CameBeforeSending(const Error& error) {
  const std::string& code = error.code();
  return code == net::kRefused || code == net::kUnknownHost || code == kLoginRefused ||
         code == kWrongTransport || code.starts_with("kerberos.") || code.starts_with("tls.");
}

class Operation final : public Result {
 public:
  Operation(std::shared_ptr<Service> service, const wire::OperationHandle& handle,
            const Runtime& runtime)
      : service_(std::move(service)), runtime_(runtime) {
    request_.operation = handle;
  }

  ~Operation() override {
    try {
      service_->Call<wire::StatusReply>("CloseOperation", request_);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // The server closes it with the session.
    }
  }

  void Await() {
    const auto start = std::chrono::steady_clock::now();
    for (;;) {
      const auto reply = Ask<wire::OperationStatusReply>("GetOperationStatus");
      // A server that compiles in the background learns only now whether there will be rows.
      if (reply.__isset.has_results) request_.operation.has_results = reply.has_results;
      if (reply.state == kFinished) break;
      ThrowIfEnded(reply);

      const auto waited =
          std::chrono::floor<milliseconds>(std::chrono::steady_clock::now() - start);
      if (runtime_.stop().stop_requested() && waited >= kGraceAfterStop) {
        Ask<wire::StatusReply>("CancelOperation");
        throw ReplyLost(ErrorKind::kCancelled, "it was cancelled while it ran");
      }
      // Hive holds a status call until there is news, but Impala answers at once.
      std::this_thread::sleep_for(std::clamp(waited / 20, milliseconds(1), kLongestPause));
    }
    if (request_.operation.has_results) {
      columns_ = DecodeColumns(Ask<wire::MetadataReply>("GetResultSetMetadata").schema);
    }
  }

  const std::vector<ResultColumn>& columns() const override { return columns_; }

  std::vector<Row> Fetch() override {
    wire::FetchRequest request;
    request.operation = request_.operation;
    request.max_rows = static_cast<int64_t>(fetch_rows_);
    // Hive never says that there are more rows; Impala says so with none, when they are slow.
    while (!columns_.empty() && !drained_) {
      auto reply = Exchange<wire::FetchReply>("FetchResults", request);
      if (!Succeeded(reply.status)) throw StatementError(reply.status.message, /*started=*/true);
      std::vector<Row> rows = DecodeRows(std::move(reply.rows), columns_);
      if (!rows.empty()) {
        SizeNextFetch(rows);
        return rows;
      }
      drained_ = !reply.has_more;
      if (!drained_) runtime_.Sleep(milliseconds(10));
    }
    return {};
  }

 private:
  template <typename Reply>
  Reply Exchange(const std::string& method, const apache::thrift::TBase& request) {
    try {
      return service_->Call<Reply>(method, request);
    } catch (const Error& error) {
      throw ReplyLost(error);
    }
  }

  // A failure of these calls says nothing of the statement itself.
  template <typename Reply>
  Reply Ask(const std::string& method) {
    auto reply = Exchange<Reply>(method, request_);
    if (!Succeeded(reply.status)) {
      throw ReplyLost(ErrorKind::kUnreachable, ServerWords(reply.status.message));
    }
    return reply;
  }

  static void ThrowIfEnded(const wire::OperationStatusReply& reply) {
    switch (reply.state) {
      case kFailed:
        throw StatementError(reply.message, /*started=*/true);
      // Hive reports these at once, while the statement's work may still be going on.
      case kCancelled:
        throw ReplyLost(ErrorKind::kUnreachable, "it was cancelled on the server");
      case kTimedOut:
        throw ReplyLost(ErrorKind::kUnreachable, "it ran past the server's time limit");
      case kClosed:
      case kUnknown:
        throw ReplyLost(ErrorKind::kUnreachable, "the server no longer knows of it");
      default:
        break;
    }
  }

  void SizeNextFetch(const std::vector<Row>& rows) {
    size_t bytes = 0;
    for (const Row& row : rows) {
      for (const auto& cell : row) bytes += sizeof(cell) + (cell ? cell->size() : 0);
    }
    fetch_rows_ = std::clamp(kFetchBytes * rows.size() / bytes, size_t{1}, kMaxFetchRows);
  }

  std::shared_ptr<Service> service_;
  const Runtime& runtime_;
  wire::OperationRequest request_;
  std::vector<ResultColumn> columns_;
  size_t fetch_rows_ = kFirstFetchRows;
  bool drained_ = false;
};

}  // namespace

std::unique_ptr<Result> RunOperation(std::shared_ptr<Service> service,
                                     const wire::SessionHandle& session,
                                     const std::string& statement, const Runtime& runtime) {
  wire::ExecuteRequest request;
  request.session = session;
  request.statement = statement;
  request.run_async = true;
  wire::ExecuteReply reply;
  try {
    reply = service->Call<wire::ExecuteReply>("ExecuteStatement", request);
  } catch (const Error& error) {
    if (CameBeforeSending(error)) throw;
    throw ReplyLost(error);
  }
  if (!Succeeded(reply.status)) throw StatementError(reply.status.message, /*started=*/false);

  auto operation = std::make_unique<Operation>(std::move(service), reply.operation, runtime);
  operation->Await();
  return operation;
}

}  // namespace beehaul::hive
