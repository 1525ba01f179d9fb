#include "fs/path.h"

#include <algorithm>

#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul {

Path Path::Parse(std::string_view text) {
  if (!text.starts_with('/') || text.find('\0') != std::string_view::npos) {
    throw Error(ErrorKind::kUsage, "fs.bad_path", "this is not an absolute path")
        .With("path", Excerpt(text));
  }
  Path path;
  for (const std::string_view name : SplitAt(text, '/')) {
    if (name == "..") {
      path = path.Parent();
    } else if (!name.empty() && name != ".") {
      path = path / name;
    }
  }
  return path;
}

Path Path::operator/(std::string_view names) const {
  for (const std::string_view name : SplitAt(names, '/')) {
    if (name.empty() || name == "." || name == ".." || name.find('\0') != std::string_view::npos) {
      throw Error(ErrorKind::kUsage, "fs.bad_path", "this cannot be the name of a file or folder")
          .With("name", Excerpt(names))
          .With("folder", text_);
    }
  }
  return Path((IsRoot() ? text_ : text_ + '/') + std::string(names));
}

Path Path::Parent() const { return Path(text_.substr(0, std::max<size_t>(text_.rfind('/'), 1))); }

std::string_view Path::Name() const { return std::string_view(text_).substr(text_.rfind('/') + 1); }

bool Path::IsWithin(const Path& folder) const {
  const size_t length = folder.text_.size();
  return folder.IsRoot() ||
         (text_.starts_with(folder.text_) && (text_.size() == length || text_[length] == '/'));
}

std::string_view Path::RelativeTo(const Path& folder) const {
  const size_t start = folder.IsRoot() ? 1 : folder.text_.size() + 1;
  return std::string_view(text_).substr(std::min(start, text_.size()));
}

}  // namespace beehaul
