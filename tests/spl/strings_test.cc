#include "spl/samples.h"

namespace weir::spl::test {
namespace {

TEST(Ustring, BadBytesBecomeOneReplacementForEachMaximalPart) {
  // The example of the Unicode standard, section 3.9.
  EXPECT_EQ(toUstring("a\xF1\x80\x80\xE1\x80\xC2"
                      "b\x80"
                      "c\x80\xBF"
                      "d")
                .utf8,
            "a���b�c��d");
  EXPECT_EQ(toUstring("é😀\xF0\x9F").utf8, "é😀�");
  EXPECT_EQ(lengthOf(u("aé😀")), 3U);
  EXPECT_EQ(sliceOf(u("aé😀b"), 1, 3), u("é😀"));
  EXPECT_EQ(sliceOf(u("aé"), 1, SIZE_MAX), u("é"));
  EXPECT_EQ(sliceOf(u("aé"), 5, 9), u(""));
}

TEST(Strings, CaseAndSubstrings) {
  EXPECT_EQ(fn::upper("az{é`"s), "AZ{é`");
  EXPECT_EQ(fn::lower("@AZ["s), "@az[");
  EXPECT_EQ(fn::upper(u("straße é")), u("STRASSE É"));
  EXPECT_EQ(fn::lower(u("ΟΔΟΣ")), u("οδος"));
  EXPECT_EQ(fn::substring("abcdef"s, 2, INT32_MAX), "cdef");
  EXPECT_EQ(fn::substring("abcdef"s, -2, 3), "a");
  EXPECT_EQ(fn::substring("abc"s, 3, 1), "");
  EXPECT_EQ(fn::substring("abc"s, INT32_MIN, INT32_MIN), "");
  EXPECT_REFUSED(fn::substring("abc"s, 4, 1), "start 4 lies beyond a string of length 3");
  EXPECT_EQ(fn::substring(u("é😀ab"), 1, 2), u("😀a"));
  EXPECT_EQ(fn::trim("-+a-b+"s, "+-"s), "a-b");
  EXPECT_EQ(fn::ltrim("--"s, "-"s), "");
  EXPECT_EQ(fn::rtrim(u("éèé"), u("é")), u("éè"));
  EXPECT_EQ(fn::toCharacterCode(""s), 0U);
  EXPECT_EQ(fn::toCharacterCode(u("😀a")), 0x1F600U);
}

/// The same text in characters of two to four bytes, some of which share bytes.
Ustring widened(const std::string& text) {
  Ustring wide;
  for (const char c : text) wide.utf8 += c == 'a' ? "é" : c == 'b' ? "è" : "😀";
  return wide;
}

TEST(Strings, BothKindsFindWhatTheStandardLibraryFinds) {
  const Strings samples{"", "a", "ab", "cb", "abcab", "aabba"};
  for (const std::string& text : samples) {
    for (const std::string& part : samples) {
      for (const std::int32_t from : {-1, 0, 1, 2, 4, 5, 6, INT32_MAX}) {
        const auto found = [from](const auto& t, const auto& p) {
          return Ints{fn::findFirst(t, p, from),      fn::findFirstOf(t, p, from),
                      fn::findFirstNotOf(t, p, from), fn::findLast(t, p, from),
                      fn::findLastOf(t, p, from),     fn::findLastNotOf(t, p, from)};
        };
        const std::size_t at = std::max(from, 0);
        Ints expected;
        for (const std::size_t index :
             {text.find(part, at), text.find_first_of(part, at), text.find_first_not_of(part, at),
              text.rfind(part, at), text.find_last_of(part, at), text.find_last_not_of(part, at)}) {
          expected.push_back(from < 0 && expected.size() >= 3 ? -1 : static_cast<int>(index));
        }
        ASSERT_EQ(found(text, part), expected) << text << ' ' << part << ' ' << from;
        ASSERT_EQ(found(widened(text), widened(part)), expected) << text << ' ' << part;
      }
    }
  }
}

TEST(Strings, Tokens) {
  EXPECT_EQ(fn::tokenize(",a;;b,"s, ",;"s, true), (Strings{"", "a", "", "b", ""}));
  EXPECT_EQ(fn::tokenize(" a  b "s, " "s, false), (Strings{"a", "b"}));
  EXPECT_EQ(fn::tokenize(""s, ","s, true), Strings{""});
  EXPECT_EQ(fn::tokenize(""s, ","s, false), Strings{});
  EXPECT_EQ(fn::tokenize(u("aéèb"), u("é"), true), (std::vector{u("a"), u("èb")}));
  EXPECT_EQ(fn::csvTokenize("\"a,b\",,c"s), (Strings{"\"a", "b\"", "", "c"}));

  Strings tokens{"a::b:c::::d", "::"};
  fn::tokenize(tokens[0], tokens[1], true, false, tokens);
  EXPECT_EQ(tokens, (Strings{"a", "b:c", "", "d"}));
  fn::tokenize("ab"s, ""s, true, false, tokens);
  EXPECT_EQ(tokens, Strings{"ab"});
}

TEST(Regex, Matches) {
  EXPECT_EQ(fn::regexMatch("x 12-345"s, "([[:digit:]]+)-(.)"s), (Strings{"12-3", "12", "3"}));
  EXPECT_EQ(fn::regexMatch("abc"s, "x"s), Strings{});
  EXPECT_EQ(fn::regexMatch("abc"s, "a|abc"s), Strings{"abc"});
  EXPECT_EQ(fn::regexMatchPerl("abc"s, "a|abc"s), Strings{"a"});
  EXPECT_EQ(fn::regexMatch("b"s, "(a)?(x*)(b)"s), (Strings{"b", "", "b"}));
  EXPECT_EQ(fn::regexMatchPerl("b"s, "(a)?(b)(c)?"s), (Strings{"b", "", "b", ""}));
  EXPECT_EQ(fn::regexMatch("a\0bc"s, "b."s), Strings{"bc"});
  EXPECT_EQ(fn::regexMatchPerl("a\nb\nc"s, "^b.c"s), Strings{"b\nc"});
  EXPECT_EQ(fn::regexMatch(u("-été-"), u("\\w+")), std::vector{u("été")});
  // More than the stack of compiled patterns holds.
  EXPECT_EQ(fn::regexMatchPerl(std::string(50'000, 'a'), "(a|b)*"s)[0].size(), 50'000U);
  for (int i = 0; i < 600; ++i) {
    ASSERT_EQ(fn::regexMatch(std::to_string(i), '^' + std::to_string(i) + '$').size(), 1U);
  }
}

TEST(Regex, Replaces) {
  EXPECT_EQ(fn::regexReplace("a1b22"s, "[0-9]+"s, "#"s, false), "a#b22");
  EXPECT_EQ(fn::regexReplace("a1b22"s, "([a-z])([0-9]+)"s, R"(\2\1\\\n$1)"s, true),
            R"(1a\\n$122b\\n$1)");
  EXPECT_EQ(fn::regexReplace("aaa"s, "^a"s, "b"s, true), "baa");
  EXPECT_EQ(fn::regexReplace("a  b c"s, " *"s, "_"s, true), "a_b_c");
  EXPECT_EQ(fn::regexReplace(u("é1"), u("(?<n>.)(\\d)"), u("$20${n}\\$"), true), u("10é$"));
  EXPECT_EQ(fn::regexReplacePerl("abc"s, "b*"s, "-"s, true), "-a--c-");
  EXPECT_EQ(fn::regexReplacePerl(u("éè"), u(""), u("-"), true), u("-é-è-"));
  EXPECT_EQ(fn::regexReplacePerl("<ab cd>"s, R"((\w+) (\w+))"s, R"(\u$2\t\U\1\E$&$$$`$'$7)"s, true),
            "<Cd\tABab cd$<>>");
}

// The expected values follow the manuals of Boost.Regex and ICU.
TEST(Regex, LinesEndAsInBoostAndIcu) {
  EXPECT_EQ(fn::regexMatchPerl("id 12\r\n"s, R"((\d+)$)"s), (Strings{"12", "12"}));
  EXPECT_EQ(fn::regexReplacePerl("a\r\nb\rc"s, "^"s, ">"s, true), ">a\r\n>b\r>c");
  EXPECT_EQ(fn::regexReplacePerl("a\r\nb"s, "$"s, ";"s, true), "a;\r\nb;");
  EXPECT_EQ(fn::regexReplacePerl("Åb"s, "^b"s, "-"s, true), "Åb");
  EXPECT_EQ(fn::regexMatch(u("12\r\n"), u("\\d+$")), std::vector{u("12")});
  EXPECT_EQ(fn::regexMatch(u("ab\u2028c"), u(".+")), std::vector{u("ab")});
  EXPECT_EQ(fn::regexMatchPerl(u("1\u00852"), u("^2")), std::vector{u("2")});
}

TEST(Regex, BoostsAnchorsWorkAndIcusSetsAreNotMisread) {
  EXPECT_EQ(fn::regexReplacePerl("cat concat cats"s, R"(\<cat\>)"s, "-"s, true), "- concat cats");
  EXPECT_EQ(fn::regexReplacePerl("a\na\na"s, R"(\`a|a\')"s, "-"s, true), "-\na\n-");
  EXPECT_EQ(fn::regexMatchPerl(R"(]<\<\<)"s, R"([]\<]+\\<\Q\<\E)"s), Strings{R"(]<\<\<)"});
  EXPECT_EQ(fn::regexMatch(u("<é>"), u(R"(\<[[:alpha:]\[]\>)")), std::vector{u("<é>")});
  for (const char* pattern : {"[a-z&&[^e]]", "[[a-c][x-z]]", R"([\p{L}--\p{Lu}])"})
    EXPECT_REFUSED(fn::regexMatch(u("e"), u(pattern)), "sets cannot be combined");
}

TEST(Regex, Faults) {
  EXPECT_REFUSED(fn::regexMatch("a"s, "("s), "bad regular expression \"(\"");
  EXPECT_REFUSED(fn::regexMatchPerl("a"s, "a{2,1}"s), "at offset");
  EXPECT_REFUSED(fn::regexMatch("a"s, std::string(100'000, '(')), "too deeply nested");
  EXPECT_REFUSED(fn::regexReplace("a"s, "a"s, "\\1"s, true), "group that the pattern lacks");
  EXPECT_REFUSED(fn::regexMatchPerl(std::string(60, 'a') + 'b', "^(a|aa)+$"s), "gave up");
}

TEST(Strings, EncodingsAndLiterals) {
  using Bytes = std::vector<std::uint8_t>;
  EXPECT_EQ(fn::convertToUtf8(Bytes{0xE9, 0}, "ISO-8859-1"), "é\0"s);
  EXPECT_EQ(fn::convertFromUtf8("é😀", "UTF-16BE"), (Bytes{0, 0xE9, 0xD8, 0x3D, 0xDE, 0}));
  EXPECT_EQ(fn::convertToUtf8(Bytes{0xDC, 0, 0, 'a', 0}, "UTF-16BE"), "�a�");
  EXPECT_EQ(fn::convertFromUtf8ToString("a😀é", "ISO-8859-1"), "a\x1A\xE9");
  EXPECT_EQ(fn::convertFromUtf8(std::string(5000, 'a'), "UTF-32LE").size(), 20'000U);
  EXPECT_REFUSED(fn::convertToUtf8("a"s, "klingon"), "unknown character encoding \"klingon\"");
  EXPECT_EQ(fn::makeRStringLiteral("a\"\n"), R"("a\"\n")");
  EXPECT_EQ(fn::interpretUStringLiteral("'\\u00e9\\t'"), u("é\t"));
  EXPECT_THROW(fn::interpretRStringLiteral("bare"), RuntimeError);
}

TEST(Numbers, ToAndFromText) {
  EXPECT_EQ(fn::formatNumber(INT64_MIN), "-9223372036854775808");
  EXPECT_EQ(fn::formatNumber(42L, 5), "   42");
  EXPECT_EQ(fn::formatNumber(1234567.0), "1.23457e+06");
  EXPECT_EQ(fn::formatNumber(3.14159, 7, 2, false), "   3.14");
  EXPECT_EQ(fn::formatNumber(314.159, 0, 1, true), "3.1e+02");
  EXPECT_REFUSED(fn::formatNumber(1L, UINT32_MAX), "width");

  std::int64_t integer = 7;
  EXPECT_EQ(fn::parseNumber(integer, "x"s), -1);
  EXPECT_EQ(fn::parseNumber(integer, "99999999999999999999"s), -1);
  EXPECT_EQ(fn::parseNumber(integer, "1"s, 99), -1);
  EXPECT_EQ(integer, 7);
  EXPECT_EQ(fn::parseNumber(integer, " -ffz"s, 16), 4);
  EXPECT_EQ(integer, -255);
  double real = 0;
  EXPECT_EQ(fn::parseNumber(real, u("1.5E3é")), 5);
  EXPECT_EQ(real, 1500);
  std::int32_t used = 0;
  EXPECT_EQ(fn::strtoull("1012", 2, used), 5U);
  EXPECT_EQ(used, 3);
}

TEST(SubmissionValues, Lists) {
  EXPECT_EQ(fn::splitListValue("1,2,,a b"), (Strings{"1", "2", "", "a b"}));
  EXPECT_EQ(fn::splitListValue(R"([1, "a,b" , 'c'd,])"), (Strings{"1", "a,b", "'c'd", ""}));
  EXPECT_EQ(fn::splitListValue("[ ]"), Strings{});
  EXPECT_EQ(fn::splitListValue(""), Strings{});
}

TEST(Predicates, AreEvaluatedOnATuple) {
  const Order order{"hi", -3, UINT64_MAX, 0.1F, true, {"x", "y"}, {1.5, 7}};
  const auto outcome = [&](const std::string& predicate) {
    std::int32_t error = -1;
    const bool holds = fn::evalPredicate(predicate, order, error);
    return error != 0 ? "error"s : holds ? "true" : "false";
  };
  for (const char* predicate :
       {R"((name == "hi") && ("z" in tags || prices[1] > 6.7))", "open", "!(small >= -2b)",
        "big > 9223372036854775807ul", "weight == 0.1", "small & 1 == 1", "(small * 2) % 4 == -2",
        "~small == 2", "7 in prices", "small << 1 <= -6 && name != 'x'", "open || open && false",
        "small | 0x0F == -1", "!(prices[2] == 0.0)"}) {
    EXPECT_EQ(outcome(predicate), "true") << predicate;
  }
  for (const char* predicate : {"!open", "name < \"h\"", "prices[2] != 0.0", "small / 0 == 0"}) {
    EXPECT_EQ(outcome(predicate), "false") << predicate;
  }
  for (const char* predicate : {"", "nope == 1", "name == 1", "small", "open || small ==", "(open",
                                "open open", "tags == tags", "1 in small", "name == \"x"}) {
    EXPECT_EQ(outcome(predicate), "error") << predicate;
  }
  EXPECT_EQ(outcome(std::string(100'000, '(')), "error");
}

}  // namespace
}  // namespace weir::spl::test
