// IBM's value types and byte buffers. The expected bytes follow IBM's format.

#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <sstream>

#include "weir/compat/functions.h"
#include "weir/compat/meta.h"

namespace weir::test {
namespace {

using namespace std::literals;
using namespace SPL;

TEST(ByteBuffers, HaveTheirByteOrder) {
  NetworkByteBuffer network;
  NativeByteBuffer native;
  network << uint16{0x0102} << rstring("ab") << list<int8>().add(-1);
  native << uint16{0x0102};
  EXPECT_EQ(network.bytes(), "\1\2\2ab\1\xFF"sv);
  EXPECT_EQ(native.bytes(), "\2\1"sv);
}

TEST(ByteBuffers, GiveALongLengthFiveBytes) {
  NetworkByteBuffer bytes;
  bytes << rstring(128, 'x');
  EXPECT_EQ(bytes.bytes().substr(0, 6), "\x80\0\0\0\x80x"sv);
  EXPECT_EQ(bytes.getSTLString(), std::string(128, 'x'));
}

TEST(ByteBuffers, RefuseToReadPastTheirEnd) {
  unsigned char data[] = {5, 'a'};
  NativeByteBuffer bytes(data, sizeof data);
  EXPECT_THROW(bytes.getSTLString(), SPLRuntimeDeserializationException);
}

TEST(Checkpoints, HoldContainersAndPointers) {
  using Shared = std::shared_ptr<timestamp>;
  SPL::Checkpoint out;
  out << std::map<std::string, std::deque<Shared>>{
      {"a", {nullptr, std::make_shared<timestamp>(1, 2)}}};
  SPL::Checkpoint in(0, out.bytes());
  std::map<std::string, std::deque<Shared>> read{{"old", {}}};
  in >> read;
  ASSERT_EQ(read.size(), 1U);
  EXPECT_THAT(read["a"], testing::ElementsAre(nullptr, testing::Pointee(timestamp(1, 2))));
}

TEST(ValueHandles, ConvertOnlyToTheirOwnType) {
  int32 number = 1;
  ValueHandle handle(number);
  static_cast<int32&>(handle) = 2;
  EXPECT_EQ(number, 2);
  handle.fromString("-7");
  EXPECT_EQ(number, -7);
  EXPECT_THROW(static_cast<void>(static_cast<int64&>(handle)), SPLRuntimeTypeMismatchException);
}

TEST(ValueHandles, BuildACollectionOfUnknownType) {
  map<rstring, list<int32>> all;
  Map& any = all;
  const auto [key, value] = any.createElement();
  key.fromString("\"k\"");
  value.fromString("[1,2]");
  any.insertElement(key, value);
  key.deleteValue();
  value.deleteValue();
  EXPECT_EQ(ConstValueHandle(all).toString(), "{\"k\":[1,2]}");
}

TEST(ValueHandles, TellWhetherTheyCouldAssignOrSwap) {
  list<int32> one = list<int32>().add(1), none;
  list<int64> other;
  EXPECT_FALSE(ValueHandle(one).assignFrom(other));
  EXPECT_FALSE(ValueHandle(one).swapWith(other));
  EXPECT_TRUE(ValueHandle(one).swapWith(none));
  EXPECT_THAT(none, testing::ElementsAre(1));
  EXPECT_TRUE(ValueHandle(one).assignFrom(none));
  EXPECT_THAT(one, testing::ElementsAre(1));
}

TEST(MetaTypes, AreTakenApartWithNoElementToAsk) {
  const auto& type = Meta::BaseType::makeTypeFrom<map<rstring, list<optional<uint8>>>>();
  EXPECT_EQ(type.getName(), "map<rstring,list<optional<uint8>>>");
  EXPECT_TRUE(type.isCollection() && type.is<Meta::CompositeType>() && !type.isPrimitive());
  EXPECT_THROW(type.as<Meta::ListType>(), SPLRuntimeTypeMismatchException);
  const auto& element =
      type.as<Meta::MapType>().getValueType().as<Meta::ListType>().getElementType();
  const auto& byte = element.as<Meta::OptionalType>().getUnderlyingType();
  EXPECT_EQ(&byte, &Meta::BaseType::makeType(uint8{7}));
  EXPECT_TRUE(byte.isUnsigned() && byte.isOrdered() && !byte.isSigned() && !byte.isFloatingpoint());
}

TEST(BoundedStrings, TellTheirBoundThroughTheirBase) {
  const bstring<5> text("ab");
  bstring<3> shorter(text);
  static_cast<BString&>(shorter) = text;
  EXPECT_EQ(static_cast<const BString&>(text).getBoundedSize(), 5U);
  EXPECT_EQ(static_cast<const BString&>(shorter).getBoundedSize(), 3U);
}

TEST(Values, HaveAHashEvenIfNoTupleHoldsThem) {
  EXPECT_EQ(std::hash<decimal64>()(1.5), std::hash<long double>()(1.5));
  EXPECT_NE(std::hash<complex32>()({1, 2}), std::hash<complex32>()({2, 1}));
  EXPECT_EQ(std::hash<xml>()(rstring("<a/>")), rstring("<a/>").hashCode());
}

TEST(Values, AreReadFromAStreamOneAtATime) {
  std::istringstream in(R"("a b" [1,2] x)");
  rstring text;
  list<int32> numbers;
  in >> text >> numbers;
  EXPECT_EQ(text.string(), "a b");
  EXPECT_THAT(numbers, testing::ElementsAre(1, 2));
  EXPECT_FALSE(in >> numbers);
}

TEST(Ustrings, CountCharacters) {
  ustring text("\U0001F600é-é!", 9);
  EXPECT_EQ(text.length(), 4);
  EXPECT_EQ(text.indexOf("é"), 1);
  EXPECT_EQ(text.lastIndexOf("é"), 3);
  EXPECT_EQ(ustring::toUTF8(ustring(text, 1).toUpper()).string(), "É-É");
}

TEST(BoundedLists, HavePointersForIterators) {
  blist<uint8, 4> bytes(list<uint8>().add(1).add(2));
  bytes.erase(bytes.insert(bytes.end(), uint8{3}) - 1);
  const uint8* first = bytes.begin();
  EXPECT_THAT(std::vector(first, first + bytes.size()), testing::ElementsAre(1, 3));
}

TEST(BuiltinFunctions, TakeAndChangeIbmsTypes) {
  list<rstring> words = Functions::String::tokenize(rstring("b a"), rstring(" "), false);
  Functions::Collections::sortM(words);
  EXPECT_EQ(rstring::toString(words).string(), R"(["a","b"])");
  EXPECT_EQ((spl_cast<int32, rstring>::cast("12")), 12);
}

TEST(BuiltinFunctions, SliceAString) {
  using Functions::String::subSlice;
  EXPECT_EQ(subSlice("abcd", 1, 3).string(), "bc");
  EXPECT_EQ(subSlice("abcd", 2, 9).string(), "cd");
  EXPECT_EQ(subSlice("abcd", 4, 1).string(), "");
  EXPECT_THROW(subSlice("abcd", 5, 6), SPLRuntimeInvalidArgumentException);
}

TEST(BuiltinFunctions, TreatIndexesAsSplDoes) {
  namespace collections = Functions::Collections;
  list<int32> numbers;
  collections::insertM(numbers, 2, 7);
  collections::insertM(numbers, 1, -7);
  collections::insertM(numbers, numbers, 1);
  collections::removeM(numbers, -1);
  EXPECT_EQ(rstring::toString(numbers).string(), "[1,1,2,2]");
  EXPECT_THROW(collections::removeM(numbers, 4), SPLRuntimeInvalidIndexException);
  collections::removeM(numbers, -3, 1);
  collections::removeM(numbers, 0);
  EXPECT_EQ(rstring::toString(numbers).string(), "[2]");
}

// What follows is read from IBM's headers.

template <class T>
std::string streamed(const T& value, std::ios_base& (*format)(std::ios_base&) = std::dec) {
  std::ostringstream out;
  out << format << value;
  return out.str();
}

TEST(Streams, TakeBytesForNumbers) {
  EXPECT_EQ(streamed(uint8(65)) + streamed(int8(-66)), "65-66");
  EXPECT_EQ(streamed(list<uint8>().add(255), std::hex), "[ff]");
  std::istringstream in("17 -3 256");
  uint8 small;
  int8 negative;
  in >> small >> negative;
  EXPECT_EQ(small + negative, 14);
  EXPECT_FALSE(in >> small);
  small += 1;
  EXPECT_EQ(streamed(Functions::Math::max(++small, uint8(2))), "19");
}

TEST(Streams, GiveTheirPrecisionToTheNumbersWithinAValue) {
  map<rstring, list<optional<float64>>> all;
  all["k"].add(optional<float64>(1.23456789)).add({});
  EXPECT_EQ(streamed(all), R"({"k":[1.23457,null]})");
  EXPECT_EQ(streamed(ConstValueHandle(all), std::fixed), R"({"k":[1.234568,null]})");
  EXPECT_EQ(rstring::toString(all).string(), R"({"k":[1.23456789,null]})");
  EXPECT_EQ(ConstValueHandle(all).toString(), R"({"k":[1.23456789,null]})");
  EXPECT_EQ(rstring::toString(1.23456789).string(), "1.23456789");
}

TEST(Streams, QuoteASumOfStrings) {
  const rstring a = "a";
  EXPECT_EQ(streamed(a + "b") + streamed("b" + a) + streamed("b"s + a + 'c'), R"("ab""ba""bac")");
  EXPECT_EQ(rstring::toString(ustring("cde")).string(), "cde");
}

TEST(Streams, StopReadingWhereAValueEnds) {
  std::istringstream in("true;'a \"b':0aFF|");
  boolean flag;
  rstring text;
  blob bytes;
  char separator = 0;
  EXPECT_TRUE(in >> flag >> separator >> text >> separator >> bytes >> separator);
  EXPECT_EQ(streamed(flag) + text.string() + streamed(bytes) + separator, "truea \"b0aff|");
}

TEST(Streams, OfWeirsOwnIgnoreTheGlobalLocale) {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  EXPECT_EQ(rstring::toString(0.5).string(), "0.5");
  std::locale::global(before);
}

TEST(Errors, HaveIbmsClasses) {
  using namespace Functions;
  EXPECT_THROW((spl_cast<int32, rstring>::cast("x")), SPLRuntimeInvalidArgumentException);
  EXPECT_THROW(String::interpretRStringLiteral(rstring("a")), SPLRuntimeInvalidArgumentException);
  EXPECT_THROW(String::regexMatch(rstring("a"), rstring("(")), SPLRuntimeInvalidArgumentException);
  EXPECT_THROW(String::substring(rstring("a"), 2, 1), std::out_of_range);
  EXPECT_THROW(Math::kthelem(list<int32>(), 0U), SPLRuntimeInvalidIndexException);
  EXPECT_THROW(list<int32>().at(3), SPLRuntimeInvalidIndexException);
  EXPECT_THROW(rstring("a").at(1), SPLRuntimeInvalidIndexException);
  EXPECT_THROW(ustring("a").at(2), SPLRuntimeInvalidIndexException);
  EXPECT_THROW(blob()[0], SPLRuntimeInvalidIndexException);
  EXPECT_THROW((blist<int32, 2>().back()), SPLRuntimeInvalidIndexException);
  EXPECT_THROW(optional<int32>().value(), SPLRuntimeNullValueAccessException);
}

TEST(Casts, GoElementByElement) {
  const list<int32> numbers = list<int32>().add(1).add(300);
  EXPECT_EQ(streamed(list<uint8>(numbers)), "[1,44]");
  EXPECT_EQ(streamed(spl_cast<list<rstring>, list<int32>>::cast(numbers)), R"(["1","300"])");
  using Texts = map<rstring, rstring>;
  EXPECT_EQ(streamed(spl_cast<map<int32, boolean>, Texts>::cast(Texts().add("1", "true"))),
            "{1:true}");
  const unsigned char bytes[] = {1, 2};
  EXPECT_EQ(streamed(spl_cast<list<uint8>, blob>::cast({bytes, 2})), "[1,2]");
  EXPECT_EQ((spl_cast<optional<rstring>, int32>::cast(5).value().string()), "5");
}

TEST(Blobs, BorrowAndAdoptWithoutCopying) {
  EXPECT_EQ(blob(nullptr, 100).getSize(), 0U);
  unsigned char bytes[] = {1, 2};
  blob view;
  view.useExternalData(bytes, 2);
  const blob copy = view;
  bytes[0] = 9;
  view[1] = 8;
  EXPECT_EQ(streamed(view) + streamed(copy), "09080102");
  EXPECT_TRUE(bytes[1] == 8 && !view.ownsData() && copy.ownsData());
  uint64_t size = 0;
  EXPECT_THROW(view.releaseData(size), SPLRuntimeBlobNotOwnedException);
  view += view;
  view[0] = 7;
  EXPECT_EQ(streamed(view) + streamed(uint8(bytes[0])), "070809089");

  auto* const own = new unsigned char[1];
  view.adoptData(own, 1);
  own[0] = 5;
  EXPECT_EQ(streamed(view), "05");
  EXPECT_EQ(std::unique_ptr<unsigned char[]>(view.releaseData(size)).get(), own);
  EXPECT_EQ(view.getSize(), 0U);
}

TEST(BoundedValues, GrowByIndexAndStopAtTheirBound) {
  blist<int32, 3> numbers;
  numbers[1] = 5;
  numbers.add(6).push_back(7);
  EXPECT_EQ(streamed(numbers), "[0,5,6]");
  EXPECT_THROW(numbers.at(3), SPLRuntimeInvalidIndexException);
  bstring<3> text;
  text[0] = 'x';
  EXPECT_EQ(text.string(), "x");
  text = "abcdef";
  EXPECT_EQ(text.string(), "abc");
}

TEST(Values, TakeOddArgumentsAsIbmsDo) {
  EXPECT_TRUE(ustring(static_cast<const char*>(nullptr)).isEmpty());
  EXPECT_EQ(ustring("abc", -1).length(), 3);
  EXPECT_EQ(ustring("abc").indexOf(""), -1);
  timestamp time(1, 0);
  time.setNanoSeconds(2'000'000'005);
  EXPECT_EQ(time, timestamp(1, 5));
}

}  // namespace
}  // namespace weir::test
