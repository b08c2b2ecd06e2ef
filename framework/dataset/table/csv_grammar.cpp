#include "dataset/table/csv_grammar.hpp"

#include <boost/spirit/home/x3.hpp>

#include "support/text.hpp"

namespace relata {

namespace {

namespace x3 = boost::spirit::x3;

// Any byte that does not end a cell, in one test where a difference of parsers would backtrack.
struct PlainByte : x3::char_parser<PlainByte> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  template <class Context>
  [[nodiscard]] bool test(char byte, const Context& /*context*/) const {
    return byte != separator && (byte > '\r' || (byte != '\n' && byte != '\r'));
  }
  char separator;
};

}  // namespace

[[gnu::flatten]] void parse_csv_row(std::string_view text, char separator, CsvRow& row) {
  row.cells.clear();
  row.has_quotes = false;
  row.closed = true;

  const auto keep = [&](auto& context) {
    const auto& range = x3::_attr(context);
    auto& cell = row.cells.emplace_back(range.begin(), range.end());
    if (!cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ')) cell = trim(cell);
  };
  const auto mark_quoted = [&] { row.has_quotes = true; };
  const auto mark_open = [&] { row.closed = false; };

  const auto cell_end = x3::lit(separator) | '\n' | '\r';
  const auto inside = *(~x3::standard::char_('"') | "\"\"");
  const auto closing = ('"' >> *x3::lit(' ') >> &(cell_end | x3::eoi)) | x3::eoi[mark_open];
  const auto quoted = &(*x3::lit(' ') >> '"' >> inside >> closing) >> *x3::lit(' ') >> x3::lit('"')[mark_quoted] >>
                      x3::raw[inside][keep] >> closing;
  const auto plain = x3::raw[*PlainByte{{}, separator}][keep];

  const char* at = text.data();
  x3::parse(at, text.data() + text.size(), (quoted | plain) % x3::lit(separator) >> -x3::eol);
  row.bytes = at - text.data();
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    count += text[at] == '\r' || (text[at] == '\n' && (at == 0 || text[at - 1] != '\r')) ? 1 : 0;
  }
  return count;
}

}  // namespace relata
