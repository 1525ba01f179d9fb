#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace beehaul {

// An absolute path inside one file system: names joined by '/', none of them empty, "." or "..".
// It never passes through the operating system's path rules, so it is the same on Windows.
class Path {
 public:
  Path() = default;  // the root

  // Drops empty and "." names and resolves "..". Throws a usage Error for a relative path.
  static Path Parse(std::string_view text);

  // `names` is one name, or several joined by '/'. Throws if it could lead anywhere but below.
  Path operator/(std::string_view names) const;
  Path Parent() const;
  std::string_view Name() const;
  bool IsRoot() const { return text_.size() == 1; }
  // Whether this is `folder` or lies below it.
  bool IsWithin(const Path& folder) const;
  // The names that lead here from `folder`, which must hold this path.
  std::string_view RelativeTo(const Path& folder) const;

  const std::string& str() const { return text_; }
  auto operator<=>(const Path& other) const = default;

 private:
  explicit Path(std::string text) : text_(std::move(text)) {}

  std::string text_ = "/";
};

// Hive, Spark and Hadoop's input formats all pass over such names.
inline bool IsHiddenName(std::string_view name) {
  return name.starts_with('_') || name.starts_with('.');
}

}  // namespace beehaul
