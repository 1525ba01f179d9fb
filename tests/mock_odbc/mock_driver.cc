// An ODBC driver that stands in for Db2's and Oracle's, whose servers cannot run in the tests.
//
// It answers every statement with the table in the file that DATABASE= names. The lines are the
// DBMS name; the columns, each "NAME,type code,size,digits,type name"; and the rows. Tabs divide
// columns and \N is NULL. As Db2 it writes lengths of four bytes, as libdb2.so does. Like both, it
// cannot fetch a value again once a block has been fetched.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <locale>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Small = int16_t;
using Words = std::vector<std::string>;

struct Binding {
  Small type;
  char* values;
  int64_t width;
  char* lengths;
};

// Every kind of handle.
struct Handle {
  std::string dbms;
  std::vector<Words> columns;
  std::vector<Words> rows;
  size_t next_row = 0;
  size_t block = 1;
  void* fetched = nullptr;
  std::map<int, Binding> bindings;
  std::map<int, size_t> bytes_taken;

  void PutLength(void* lengths, size_t index, int64_t length) const {
    const size_t size = dbms.starts_with("DB2") ? 4 : 8;
    if (lengths != nullptr)
      std::memcpy(static_cast<char*>(lengths) + (index * size), &length, size);
  }
};

Words Split(const std::string& text, char separator) {
  Words words;
  std::istringstream in(text + separator);
  for (std::string word; std::getline(in, word, separator);) words.push_back(word);
  return words;
}

template <typename T>
std::string BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string Utf16(const std::string& text) {
  std::u16string wide(text.size(), 0);
  std::mbstate_t state{};
  const auto* first = reinterpret_cast<const char8_t*>(text.data());
  char16_t* end = nullptr;
  std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic())
      .in(state, first, first + text.size(), first, wide.data(), wide.data() + wide.size(), end);
  return {reinterpret_cast<char*>(wide.data()), reinterpret_cast<char*>(end)};
}

// From "2020-01-31 24:00:00.123456".
std::string TimestampStruct(std::string text) {
  text += std::string("0000-00-00 00:00:00.000000000").substr(std::min<size_t>(text.size(), 29));
  std::string bytes = BytesOf<int16_t>(static_cast<int16_t>(std::stoi(text)));
  for (size_t at = 5; at < 20; at += 3)
    bytes += BytesOf(static_cast<uint16_t>(std::stoi(text.substr(at, 2))));
  return bytes + BytesOf<uint32_t>(std::stoi(text.substr(20, 9)));
}

std::string Encode(const std::string& text, Small type) {
  switch (type) {
    case -8:
      return Utf16(text);
    case -15:
      return BytesOf(static_cast<int16_t>(std::stoi(text)));
    case -16:
      return BytesOf<int32_t>(std::stoi(text));
    case -25:
      return BytesOf<int64_t>(std::stoll(text));
    case 8:
      return BytesOf(std::stod(text));
    case 93:
      return TimestampStruct(text);
    default:
      return text;
  }
}

// Copies what fits beside the terminator, and returns how much that was.
size_t Put(std::string_view bytes, Small type, void* into, int64_t width) {
  const size_t terminator = (type == -8 ? 2 : 0) + (type == 1 ? 1 : 0);
  const size_t count = bytes.copy(static_cast<char*>(into), width - terminator);
  std::memset(static_cast<char*>(into) + count, 0, terminator);
  return count;
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter): the standard fixes these signatures.
extern "C" {

Small SQLAllocHandle(Small kind, Handle* parent, Handle** made) {
  *made = kind == 3 ? new Handle(*parent) : new Handle;
  return 0;
}

Small SQLFreeHandle(Small, Handle* handle) {
  delete handle;
  return 0;
}

Small SQLDriverConnect(Handle* connection, void*, const char* attributes, Small, char*, Small,
                       Small*, Small) {
  for (const std::string& pair : Split(attributes, ';')) {
    if (!pair.starts_with("DATABASE=")) continue;
    std::ifstream file(pair.substr(9));
    std::getline(file, connection->dbms);
    std::string line;
    std::getline(file, line);
    for (const std::string& column : Split(line, '\t'))
      connection->columns.push_back(Split(column, ','));
    while (std::getline(file, line)) connection->rows.push_back(Split(line, '\t'));
  }
  return 0;
}

Small SQLGetInfo(Handle* connection, Small what, void* answer, Small room, Small*) {
  const std::map<int, std::string> texts = {{17, connection->dbms}, {29, "\""}, {77, "03.51"}};
  if (texts.contains(what)) {
    Put(texts.at(what), 1, answer, room);
  } else {
    *static_cast<Small*>(answer) = 1;
  }
  return 0;
}

Small SQLNumResultCols(Handle* statement, Small* count) {
  *count = static_cast<Small>(statement->columns.size());
  return 0;
}

Small SQLDescribeCol(Handle* statement, Small number, char* name, Small room, Small*, Small* type,
                     void* size, Small* digits, Small*) {
  const Words& column = statement->columns[number - 1];
  Put(column[0], 1, name, room);
  *type = static_cast<Small>(std::stoi(column[1]));
  statement->PutLength(size, 0, std::stoll(column[2]));
  *digits = static_cast<Small>(std::stoi(column[3]));
  return 0;
}

Small SQLColAttribute(Handle* statement, Small number, Small, char* text, Small room, Small*,
                      void* numeric) {
  if (text != nullptr) Put(statement->columns[number - 1][4], 1, text, room);
  statement->PutLength(numeric, 0, 0);
  return 0;
}

Small SQLSetStmtAttr(Handle* statement, int attribute, void* value, int) {
  if (attribute == 26) statement->fetched = value;
  if (attribute == 27) statement->block = reinterpret_cast<size_t>(value);
  return 0;
}

Small SQLBindCol(Handle* statement, Small number, Small type, char* values, int64_t width,
                 char* lengths) {
  statement->bindings[number - 1] = {type, values, width, lengths};
  return 0;
}

Small SQLFetch(Handle* statement) {
  const size_t count = std::min(statement->block, statement->rows.size() - statement->next_row);
  statement->PutLength(statement->fetched, 0, static_cast<int64_t>(count));
  statement->bytes_taken.clear();
  for (size_t i = 0; i < count; ++i, ++statement->next_row) {
    for (const auto& [index, to] : statement->bindings) {
      const std::string& text = statement->rows[statement->next_row][index];
      const std::string bytes = text == "\\N" ? "" : Encode(text, to.type);
      Put(bytes, to.type, to.values + (i * to.width), to.width);
      statement->PutLength(to.lengths, i, text == "\\N" ? -1 : std::ssize(bytes));
    }
  }
  return count == 0 ? 100 : 0;
}

Small SQLGetData(Handle* statement, Small number, Small type, void* into, int64_t width,
                 void* length) {
  if (statement->block != 1) return -1;
  const std::string& text = statement->rows[statement->next_row - 1][number - 1];
  const std::string bytes = text == "\\N" ? "" : Encode(text, type);
  size_t& taken = statement->bytes_taken[number];
  statement->PutLength(length, 0, text == "\\N" ? -1 : static_cast<int64_t>(bytes.size() - taken));
  taken += Put(std::string_view(bytes).substr(taken), type, into, width);
  return taken < bytes.size() ? 1 : 0;
}

Small SQLGetDiagRec(Small, Handle*, Small, char*, int*, char*, Small, Small*) { return 100; }
Small SQLSetEnvAttr(Handle*, int, void*, int) { return 0; }
Small SQLSetConnectAttr(Handle*, int, void*, int) { return 0; }
Small SQLPrepare(Handle*, const char*, int) { return 0; }
Small SQLExecute(Handle*) { return 0; }
Small SQLCancel(Handle*) { return 0; }
Small SQLDisconnect(Handle*) { return 0; }
}
// NOLINTEND(readability-named-parameter)
