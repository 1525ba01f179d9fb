#pragma once

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <memory>
#include <string>

#include "hive/wire/messages_types.h"

namespace beehaul::hive {

// What a server says to the calls of one session, in order.
class Conversation {
 public:
  Conversation& Reply(const std::string& method, const apache::thrift::TBase& reply) {
    namespace thrift = apache::thrift;
    const auto buffer = std::make_shared<thrift::transport::TMemoryBuffer>();
    thrift::protocol::TBinaryProtocol out(buffer);
    out.writeMessageBegin(method, thrift::protocol::T_REPLY, ++calls_);
    out.writeFieldBegin("success", thrift::protocol::T_STRUCT, 0);
    reply.write(&out);
    out.writeFieldStop();
    bytes_ += buffer->getBufferAsString();
    return *this;
  }

  Conversation& Accept(bool has_results) {
    wire::ExecuteReply reply;
    reply.operation.has_results = has_results_ = has_results;
    return Reply("ExecuteStatement", reply);
  }

  Conversation& State(int state, const std::string& message = "") {
    wire::OperationStatusReply reply;
    reply.state = state;
    reply.message = message;
    reply.has_results = has_results_;
    return Reply("GetOperationStatus", reply);
  }

  Conversation& Columns(const std::vector<int>& type_numbers) {
    wire::MetadataReply reply;
    for (const int number : type_numbers) {
      reply.schema.columns.emplace_back().type.entries.emplace_back().primitive.id = number;
    }
    return Reply("GetResultSetMetadata", reply);
  }

  Conversation& Rows(const wire::RowSet& rows, bool has_more = false) {
    wire::FetchReply reply;
    reply.rows = rows;
    reply.has_more = has_more;
    return Reply("FetchResults", reply);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  int32_t calls_ = 0;
  bool has_results_ = false;
};

}  // namespace beehaul::hive
