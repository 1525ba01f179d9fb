#include "config/hive_url.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/percent_encoding.h"
#include "base/strings.h"
#include "beehaul/error.h"
#include "config/hadoop_config.h"

namespace beehaul {
namespace {

// The second and third are Transwarp's, and the last is Kyuubi's.
constexpr std::array<std::string_view, 4> kHiveSchemes = {"jdbc:hive2://", "jdbc:transwarp2://",
                                                          "jdbc:inceptor2://", "jdbc:kyuubi://"};

Error BadHiveUrl(std::string_view why) {
  return Error(ErrorKind::kUsage, "hive.bad_url", fmt::format("cannot use the Hive URL: {}", why))
      .Hint(
          "write it as for Beeline, in quotes: "
          "'jdbc:hive2://host:10000/db;principal=hive/_HOST@REALM'");
}

// Removes and returns what follows the first `mark`.
std::string_view CutTail(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

HiveUrl::Pairs ParseUrlPairs(std::string_view list) {
  HiveUrl::Pairs pairs;
  for (std::string_view name : SplitAt(list, ';')) {
    if (Trim(name).empty()) continue;
    if (name.find('=') == std::string_view::npos) {
      throw BadHiveUrl("one part is not NAME=VALUE (in a value, write ; ? # as %3B %3F %23)");
    }
    const std::string_view value = CutTail(name, '=');
    if (!pairs.emplace(PercentDecode(Trim(name)), PercentDecode(value)).second) {
      throw BadHiveUrl(fmt::format("it sets {} twice", Excerpt(name)));
    }
  }
  return pairs;
}

std::string SpellUrlPairs(char mark, const HiveUrl::Pairs& pairs) {
  std::string text;
  for (const auto& [name, value] : pairs) {
    text +=
        fmt::format("{}{}={}", text.empty() ? mark : ';', name, IsSecretName(name) ? "***" : value);
  }
  return text;
}

std::string WithPort(std::string_view host, std::string_view port) {
  const bool has_port = host.find(':') != std::string_view::npos && !host.ends_with(']');
  return has_port ? std::string(host) : fmt::format("{}:{}", host, port);
}

}  // namespace

HiveUrl HiveUrl::Parse(std::string_view text) {
  text = Trim(text);
  const auto* scheme = std::ranges::find_if(kHiveSchemes, [&](std::string_view known) {
    return EqualIgnoringCase(text.substr(0, known.size()), known);
  });
  if (scheme == kHiveSchemes.end()) throw BadHiveUrl("it does not begin with jdbc:hive2://");
  text.remove_prefix(scheme->size());

  HiveUrl url;
  url.variables = ParseUrlPairs(CutTail(text, '#'));
  url.settings = ParseUrlPairs(CutTail(text, '?'));
  url.options = ParseUrlPairs(CutTail(text, ';'));
  if (text.find('@') != std::string_view::npos) {
    throw BadHiveUrl("a user belongs in --hive-user, and a principal after ;principal=");
  }
  if (text.find('=') != std::string_view::npos) throw BadHiveUrl("its options must follow a ;");
  url.database = PercentDecode(CutTail(text, '/'));
  for (const std::string_view host : SplitAt(text, ',')) {
    if (Trim(host).empty() || host.starts_with(':')) throw BadHiveUrl("it names no host");
    url.hosts.emplace_back(Trim(host));
  }
  return url;
}

std::optional<HiveUrl> HiveUrl::FromSite(const HadoopConfig& config) {
  HiveUrl url;
  if (config.Switch("hive.server2.support.dynamic.service.discovery", false)) {
    const std::string port = config.Text("hive.zookeeper.client.port").value_or("2181");
    for (const std::string& host : config.List("hive.zookeeper.quorum")) {
      url.hosts.push_back(WithPort(host, port));
    }
    url.options = {{"serviceDiscoveryMode", "zooKeeper"},
                   {"zooKeeperNamespace",
                    config.Text("hive.server2.zookeeper.namespace").value_or("hiveserver2")}};
    // Nothing vouches for what ZooKeeper says, so it must not weaken what the file asks for.
    HiveUrl described;
    described.AimAt([&](const std::string& key) { return config.Text(key); });
    for (const char* name : {"principal", "saslQop", "ssl"}) {
      if (const auto value = described.Option(name)) url.options[name] = *value;
    }
    if (!url.hosts.empty()) return url;
    url.options.clear();
  }
  if (!url.AimAt([&](const std::string& key) { return config.Text(key); })) return std::nullopt;
  return url;
}

bool HiveUrl::AimAt(const ServerSettings& server) {
  const auto setting = [&](std::string_view name) {
    return server(fmt::format("hive.server2.{}", name));
  };
  const auto adopt = [&](const std::string& name, const std::optional<std::string>& value) {
    if (value && !Option(name)) options[name] = *value;
  };

  const std::string authentication = Lowercase(setting("authentication").value_or(""));
  if (authentication.find("kerberos") != std::string::npos) {
    adopt("principal", setting("authentication.kerberos.principal"));
  }
  if (authentication == "nosasl" && !Option("principal")) adopt("auth", "noSasl");
  if (Lowercase(setting("use.SSL").value_or("")) == "true") adopt("ssl", "true");
  if (Lowercase(setting("transport.mode").value_or("")) == "http") adopt("transportMode", "http");
  const bool http = OptionIs("transportMode", "http");
  if (http) adopt("httpPath", setting("thrift.http.path"));
  if (!http && Option("principal") && setting("thrift.sasl.qop").value_or("auth") != "auth") {
    adopt("saslQop", setting("thrift.sasl.qop"));
  }

  const std::optional<std::string> host = setting("thrift.bind.host");
  if (!host || *host == "0.0.0.0") return false;
  hosts = {WithPort(*host, http ? setting("thrift.http.port").value_or("10001")
                                : setting("thrift.port").value_or("10000"))};
  return true;
}

std::optional<std::string> HiveUrl::Option(std::string_view name) const {
  for (const auto& [key, value] : options) {
    if (EqualIgnoringCase(key, name) && !value.empty()) return value;
  }
  return std::nullopt;
}

bool HiveUrl::OptionIs(std::string_view name, std::string_view value) const {
  return EqualIgnoringCase(Option(name).value_or(""), value);
}

std::string HiveUrl::ToString() const {
  return fmt::format("{}{}/{}{}{}{}", kHiveSchemes.front(), Join(hosts, ","), database,
                     SpellUrlPairs(';', options), SpellUrlPairs('?', settings),
                     SpellUrlPairs('#', variables));
}

bool IsSecretName(std::string_view name) {
  constexpr std::array<std::string_view, 10> kMarks = {
      "passw", "pwd",        "secret",      "token",       "credential",
      "jwt",   "access.key", "account.key", "http.header", "http.cookie"};
  const std::string lower = Lowercase(name);
  return !lower.ends_with("-file") && std::ranges::any_of(kMarks, [&](std::string_view mark) {
    return lower.find(mark) != std::string::npos;
  });
}

}  // namespace beehaul
