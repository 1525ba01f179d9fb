#include "fs/hdfs/rpc/channel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace beehaul::hdfs {

Channel::Channel(std::unique_ptr<net::Connection> connection, std::chrono::milliseconds timeout,
                 const Runtime& runtime)
    : connection_(std::move(connection)),
      timeout_(timeout),
      runtime_(runtime),
      listener_([this] { Listen(); }) {}

Channel::~Channel() {
  connection_->Shutdown();
  listener_.join();
}

bool Channel::IsBroken() {
  const std::lock_guard lock(mutex_);
  return failure_.has_value();
}

std::string Channel::Call(const CallId& id, std::string_view body) {
  const auto waiter = std::make_shared<Waiter>();
  std::unique_lock lock(mutex_);
  if (failure_) throw Error(*failure_);
  waiters_[id.number] = waiter;
  lock.unlock();
  Send(RequestFrame(id, body));
  lock.lock();
  Await(*waiter, lock);
  Reply reply = std::move(waiter->reply).value_or(Reply{.failure = failure_});
  if (reply.failure) throw Error(*std::move(reply.failure));
  return std::move(reply.result);
}

void Channel::Send(std::string_view frame) {
  try {
    const std::lock_guard sending(send_mutex_);
    connection_->Write(frame);
  } catch (const Error& error) {
    // A server that closes says why first, and the listener is about to read that.
    if (error.code() == net::kClosed) return;
    const std::lock_guard lock(mutex_);
    Break(error);
  }
}

void Channel::Await(Waiter& waiter, std::unique_lock<std::mutex>& lock) {
  using Clock = std::chrono::steady_clock;
  // A quick call still succeeds after a stop request, since cleaning up needs it.
  constexpr std::chrono::seconds kGrace(3);
  const auto deadline = Clock::now() + timeout_;
  while (!waiter.answered.wait_until(lock, std::min(deadline, Clock::now() + kGrace),
                                     [&] { return waiter.reply || failure_; })) {
    runtime_.ThrowIfStopped();
    if (Clock::now() >= deadline) {
      Break(Error(ErrorKind::kUnreachable, net::kTimeout,
                  fmt::format("no answer came within {} ms", timeout_.count())));
    }
  }
}

void Channel::Listen() {
  try {
    for (;;) {
      // Silence is no fault while nobody is calling, so deadlines are left to the callers.
      if (!connection_->WaitReadable(std::chrono::seconds(1))) continue;
      Reply reply = ReadReply(*connection_);
      if (reply.is_fatal && reply.failure) throw Error(*reply.failure);
      const std::lock_guard lock(mutex_);
      const auto waiter = waiters_.extract(reply.call_number);
      if (waiter.empty()) throw BadReply("it answers a call that was not made");
      waiter.mapped()->reply = std::move(reply);
      waiter.mapped()->answered.notify_one();
    }
  } catch (const Error& error) {
    const std::lock_guard lock(mutex_);
    Break(error);
  } catch (const std::exception& error) {
    const std::lock_guard lock(mutex_);
    Break(Error(ErrorKind::kInternal, "hdfs.failed", error.what()));
  }
}

void Channel::Break(const Error& cause) {
  if (failure_) return;
  failure_ = cause;
  connection_->Shutdown();
  for (const auto& [number, waiter] : waiters_) waiter->answered.notify_one();
}

}  // namespace beehaul::hdfs
