#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "beehaul/schema.h"
#include "column/number_text.h"
#include "column/parse.h"
#include "column/spelling.h"

namespace beehaul {

// Longer whole numbers are identity, card or account numbers far more often than quantities.
inline constexpr int kMaxGuessedIntegerDigits = 17;

// Whether inference may take this for a quantity.
bool IsGuessable(const Number& number);

// What the values of a text column have in common: the type that holds them all, and the evidence
// they give of how they are spelled.
class ColumnProfile {
 public:
  // `given` holds the user's patterns. Empty values tell nothing, and are ignored.
  void Add(std::string_view text, const Spelling& given);
  // The same for padded texts, but quicker: plain values that tell nothing new are only counted,
  // and a column that has shown itself to be text is not looked at again.
  void AddAll(std::span<const std::string_view> texts, const Spelling& given);

  // The roomiest type that loses nothing. A guessing ValueParser accepts every value added, except
  // those that are ambiguous under this spelling.
  Type Guess(const Spelling& spelling) const;

  // Unset without a value that can be read in only one way, such as 12,5 or 31/12/2024.
  std::optional<DecimalMark> decimal_mark() const;
  std::optional<DateOrder> date_order() const;
  bool has_decimal_commas() const { return commas_; }
  // Whether a comma is a decimal mark here beyond doubt, and not the comma of a list such as 1,2.
  bool has_typical_decimal_commas() const { return typical_commas_; }

  // Whether a value's meaning hangs on what this spelling leaves open.
  bool HasAmbiguousNumber(const Spelling& spelling) const;
  bool HasAmbiguousDate(const Spelling& spelling) const;

  // The first value that is no number, date or boolean; perhaps cut short.
  const std::string& first_text() const { return first_text_; }
  bool has_offsets() const { return moments_.with_offset > 0; }
  bool IsMostlyNumbers() const {
    return 2 * std::max(point_.guessable, comma_.guessable) > values_;
  }
  bool IsMostlyMoments() const {
    return 2 * std::max(moments_.day_first, moments_.month_first) > values_;
  }

 private:
  // The values as read with one decimal mark.
  struct Numbers {
    uint64_t readable = 0;
    uint64_t guessable = 0;
    uint64_t only_this_way = 0;
    uint64_t spaced = 0;  // 123 456 789
    int fewest_whole_digits = INT32_MAX;
    int whole_digits = 0;
    int scale = 0;
    bool exponent = false;
    bool fit_double = true;

    void Add(const Number& number);
    Type Guess(uint64_t values) const;
  };

  struct Moments {
    uint64_t day_first = 0;  // valid when read that way
    uint64_t month_first = 0;
    uint64_t with_offset = 0;
    bool time = false;
    bool ambiguous = false;
  };

  std::optional<ValueParser> ParserOfUsualValues(const Spelling& given) const;
  void CountUsualValues(const Type& type, uint64_t count);
  bool AddNumber(std::string_view text);
  bool AddMoment(std::string_view text, const Spelling& given);

  uint64_t values_ = 0;
  uint64_t booleans_ = 0;
  Numbers point_;
  Numbers comma_;
  bool ambiguous_point_ = false;  // 1.234
  bool ambiguous_comma_ = false;  // 1,234
  bool commas_ = false;
  bool typical_commas_ = false;
  Moments moments_;
  std::string first_text_;
};

}  // namespace beehaul
