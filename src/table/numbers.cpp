#include "table/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace synthwatch {
namespace {

/// Room for the largest double, written without an exponent.
constexpr std::size_t longest_number = 400;

std::optional<double> parse_all(std::string_view text, char mark) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const fast_float::parse_options options(fast_float::chars_format::general, mark);
  const auto result = fast_float::from_chars_advanced(text.data(), end, value, options);
  if (result.ec != std::errc() || result.ptr != end || std::isnan(value)) return std::nullopt;
  return value;
}

bool cut_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

bool cut_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

/// A number's text, with the sign and the currency or percent sign taken off.
struct Amount {
  bool is_negative = false;
  std::string_view before;
  std::string_view digits;
  std::string_view after;
};

Amount split_amount(std::string_view text) {
  if (!text.empty() && is_digit(text.front()) && is_digit(text.back())) return {.digits = text};
  Amount amount;
  const auto cut_minus = [&] {
    return cut_prefix(text, "-") || cut_prefix(text, "−") || cut_prefix(text, "–");
  };
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    amount.is_negative = true;
  } else {
    amount.is_negative = cut_minus() || cut_suffix(text, "-");
  }
  for (const std::string_view symbol : {"$", "€", "£", "¥", "%"}) {
    if (cut_prefix(text, symbol)) amount.before = symbol;
    if (cut_suffix(text, symbol)) amount.after = symbol;
  }
  if (!amount.is_negative && !amount.before.empty()) amount.is_negative = cut_minus();
  amount.digits = text;
  return amount;
}

/// The digits of 1,234,567, or of India's 12,34,567, with any one separator.
std::optional<std::string> ungroup(std::string_view whole) {
  const std::size_t first = std::ranges::find_if_not(whole, is_digit) - whole.begin();
  if (first == whole.size()) return std::string(whole);
  const char separator = whole[first];
  if (first == 0 || first > 3 || whole[0] == '0') return std::nullopt;
  if (std::string_view(",. '").find(separator) == std::string_view::npos) return std::nullopt;
  std::string digits(whole.substr(0, first));
  for (std::size_t at = first; at != std::string_view::npos;) {
    const std::size_t next = whole.find(separator, at + 1);
    const std::string_view group = whole.substr(at + 1, next - at - 1);
    const bool is_lakh = group.size() == 2 && separator == ',' && next != std::string_view::npos;
    if (!is_all_digits(group) || (group.size() != 3 && !is_lakh)) return std::nullopt;
    digits += group;
    at = next;
  }
  return digits;
}

/// A missing value and an infinity pass.
bool is_rounded(double value, std::size_t decimals) {
  const double scale = powers_of_ten[decimals];
  return !(std::abs(std::rint(value * scale) / scale - value) > 0);
}

}  // namespace

bool could_be_number(std::string_view text) {
  if (text.size() > longest_number) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == 'i' || c == 'I') return i <= 3;  // Perhaps an infinity.
    if (c == '-' && i > 0 && i + 1 < text.size() && is_digit(text[i - 1])) return false;
    if (c == ':' || c == '/' || ((is_lower(c) || is_upper(c)) && c != 'e' && c != 'E')) return false;
  }
  return !text.empty();
}

bool parse_plain(std::string_view text, double& value, std::uint8_t& places) {
  const auto leading_digits = [](std::string_view rest) -> std::size_t {
    return std::ranges::find_if_not(rest, [](char c) { return is_digit(c); }) - rest.begin();
  };
  std::string_view rest = text.substr(text.starts_with('-') ? 1 : 0);
  const std::size_t whole = leading_digits(rest);
  if (whole == 0 || (whole > 1 && rest[0] == '0')) return false;
  rest.remove_prefix(whole);
  const bool has_comma = rest.starts_with(',');
  const bool has_mark = has_comma || rest.starts_with('.');
  const std::size_t decimals = has_mark ? leading_digits(rest.substr(1)) : 0;
  const bool is_exact = rest.size() == (has_mark ? decimals + 1 : 0) && whole + decimals <= exact_digits;
  if (has_mark ? decimals == 0 : !is_exact && rest.find_first_of("+-") == std::string_view::npos)
    return false;
  const std::optional<double> parsed = parse_all(text, has_comma ? ',' : '.');
  if (!parsed || std::isinf(*parsed)) return false;
  value = *parsed;
  places = (is_exact ? decimals : 0) | (has_comma ? comma_flag : 0);
  return true;
}

std::optional<double> parse_number(std::string_view folded) {
  if (!could_be_number(folded)) return std::nullopt;
  Amount amount = split_amount(folded);
  if (!amount.is_negative) cut_prefix(amount.digits, "+");
  if (amount.digits.starts_with('-')) return std::nullopt;
  const std::optional<double> size = parse_all(amount.digits, '.');
  if (!size || (std::isinf(*size) && !amount.digits.starts_with("inf"))) return std::nullopt;
  return amount.is_negative ? -*size : *size;
}

std::optional<std::string> plain_spelling(std::string_view folded, char mark) {
  if (!could_be_number(folded)) return std::nullopt;
  Amount amount = split_amount(folded);
  const bool has_plus = !amount.is_negative && cut_prefix(amount.digits, "+");
  const std::size_t point = amount.digits.find(mark);
  const std::optional<std::string> whole = ungroup(amount.digits.substr(0, point));
  if (!whole) return std::nullopt;
  std::string plain = amount.is_negative ? "-" : has_plus ? "+" : "";
  plain.append(amount.before).append(*whole);
  if (point != std::string_view::npos) plain.append(".").append(amount.digits.substr(point + 1));
  plain.append(amount.after);
  if (!is_all_digits(plain) && !parse_number(plain)) return std::nullopt;
  return plain;
}

void append_number(std::string& text, double value, int places) {
  std::array<char, longest_number> buffer;
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  const double size = std::abs(value);
  if (places > 0) {
    text.append(first, std::to_chars(first, last, value, std::chars_format::fixed, places).ptr);
  } else if (size < 1e15 && value == static_cast<double>(static_cast<std::int64_t>(value))) {
    text.append(first, std::to_chars(first, last, static_cast<std::int64_t>(value)).ptr);
  } else if (size >= 1e-7 && size < 1e15) {
    text.append(first, std::to_chars(first, last, value, std::chars_format::fixed).ptr);
  } else {
    text.append(first, std::to_chars(first, last, value, std::chars_format::scientific).ptr);
  }
}

std::string format_number(double value, int places) {
  std::string text;
  append_number(text, value, places);
  return text;
}

std::optional<int> decimals_needed(std::span<const double> values) {
  constexpr std::size_t most_decimals = 12;  // With more, any double of ordinary size looks rounded.
  std::size_t decimals = 0;
  for (const double value : values) {
    while (!is_rounded(value, decimals)) {
      if (++decimals > most_decimals) return std::nullopt;
    }
  }
  return static_cast<int>(decimals);
}

}  // namespace synthwatch
