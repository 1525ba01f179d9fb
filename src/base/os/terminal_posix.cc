#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include "base/os/errors.h"
#include "base/os/process.h"
#include "beehaul/terminal.h"

namespace beehaul::terminal {

void Prepare(std::function<void(int exit_code)> on_interrupt) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  // Threads inherit the mask, so only the one below ever sees these signals.
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  std::thread([stops, on_interrupt = std::move(on_interrupt)] {
    int signal = 0;
    sigwait(&stops, &signal);
    on_interrupt(128 + signal);
    sigwait(&stops, &signal);
    _exit(128 + signal);
  }).detach();
}

// Stream's values are the descriptors' numbers.
bool IsTerminal(Stream stream) { return isatty(static_cast<int>(stream)) != 0; }

void Write(Stream stream, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(static_cast<int>(stream), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      throw os::FileError({errno, std::generic_category()}, "write",
                          stream == Stream::kOutput ? "standard output" : "standard error");
    }
  }
}

std::optional<std::string> Variable(const std::string& name) { return os::Variable(name); }

}  // namespace beehaul::terminal
