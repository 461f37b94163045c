#pragma once

// SPL's built-in functions as `SPL::Functions`. Each converts its arguments and calls Weir's.

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/compat/cast.h"
#include "weir/compat/collections.h"
#include "weir/compat/tracing.h"
#include "weir/compat/tuple.h"
#include "weir/spl/detail/functions.h"

namespace weir::compat {

/// An argument as Weir's type. What the function changes in it is copied back.
template <class T>
class Argument {
  using Plain = std::remove_cvref_t<T>;
  using Own = WeirType<std::decay_t<T>>;
  static constexpr bool mayChange = std::is_same_v<T, Plain&> && !std::is_array_v<Plain>;

 public:
  explicit Argument(std::remove_reference_t<T>& given)
      : given_(given), own_(asWeir<std::decay_t<T>>(given)) {}
  Argument(const Argument&) = delete;
  Argument& operator=(const Argument&) = delete;
  ~Argument() {
    // Other threads may be reading one that is not changed.
    if constexpr (mayChange) {
      if (!(own_ == asWeir(given_))) compat::fromWeir(own_, given_);
    }
  }

  Own& get() { return own_; }

 private:
  std::remove_reference_t<T>& given_;
  Own own_;
};

/// A string or number needs no copy.
template <class T>
  requires std::is_base_of_v<std::string, std::remove_cvref_t<T>> ||
           std::is_arithmetic_v<std::remove_cvref_t<T>>
class Argument<T> {
  using Given = std::remove_reference_t<T>;
  using Own = WeirType<std::remove_const_t<Given>>;

 public:
  explicit Argument(Given& given) : given_(given) {}
  std::conditional_t<std::is_const_v<Given>, const Own&, Own&> get() { return given_; }

 private:
  Given& given_;
};

template <class T>
auto ibmTypeOf() {
  if constexpr (std::is_same_v<T, bool>) {
    return SPL::boolean();
  } else if constexpr (std::is_same_v<T, std::int8_t>) {
    return SPL::int8();
  } else if constexpr (std::is_same_v<T, std::uint8_t>) {
    return SPL::uint8();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return SPL::rstring();
  } else if constexpr (std::is_same_v<T, spl::Ustring>) {
    return SPL::ustring();
  } else if constexpr (std::is_same_v<T, spl::Blob>) {
    return SPL::blob();
  } else if constexpr (std::is_same_v<T, spl::Instant>) {
    return SPL::timestamp();
  } else if constexpr (detail::Vector<T>) {
    return SPL::list<decltype(ibmTypeOf<typename T::value_type>())>();
  } else if constexpr (detail::MapLike<T>) {
    return SPL::map<decltype(ibmTypeOf<typename T::key_type>()),
                    decltype(ibmTypeOf<typename T::mapped_type>())>();
  } else if constexpr (detail::SetOrMap<T>) {
    return SPL::set<decltype(ibmTypeOf<typename T::key_type>())>();
  } else {
    return T();
  }
}

/// A result has the type of the first argument if it can, which is how a list of tuples gets one.
template <class Result, class First = void, class... Others>
auto resultOf(const Result& result) {
  if constexpr (Composite<First>) {
    if constexpr (std::is_same_v<WeirType<First>, Result>) {
      return asIbm<First>(result);
    } else {
      return resultOf<Result>(result);
    }
  } else {
    return asIbm<decltype(ibmTypeOf<Result>())>(result);
  }
}

template <class Function, class... Arguments>
auto callBuiltin(std::string_view name, const Function& function, Arguments&&... arguments) {
  const auto call = [&](auto&&... own) {
    if constexpr (requires { function(own.get()...); }) {
      return withIbmErrors(name, [&] { return function(own.get()...); });
    } else {
      return withIbmErrors(name, [&] { return function(context(), own.get()...); });
    }
  };
  using Result = decltype(call(Argument<Arguments>(arguments)...));
  if constexpr (std::is_void_v<Result>) {
    call(Argument<Arguments>(arguments)...);
  } else {
    return resultOf<Result, std::remove_cvref_t<Arguments>...>(
        call(Argument<Arguments>(arguments)...));
  }
}

}  // namespace weir::compat

#define WEIR_COMPAT_FUNCTIONS(...) WEIR_DETAIL_SCAN(WEIR_COMPAT_FUNCTION(__VA_ARGS__))
#define WEIR_COMPAT_NEXT() WEIR_COMPAT_FUNCTION
#define WEIR_COMPAT_FUNCTION(name, ...)                             \
  template <class... Arguments>                                     \
  auto name(Arguments&&... arguments) {                             \
    return weir::compat::callBuiltin(                               \
        #name,                                                      \
        [](auto&... own) -> decltype(weir::spl::fn::name(own...)) { \
          return weir::spl::fn::name(own...);                       \
        },                                                          \
        std::forward<Arguments>(arguments)...);                     \
  }                                                                 \
  __VA_OPT__(WEIR_COMPAT_NEXT WEIR_DETAIL_PARENTHESES(__VA_ARGS__))

namespace SPL::Functions {

namespace String {
WEIR_COMPAT_FUNCTIONS(length, lower, upper, trim, ltrim, rtrim, substring, findFirst, findLast,
                      findFirstOf, findLastOf, findFirstNotOf, findLastNotOf, tokenize, csvTokenize,
                      regexMatch, regexMatchPerl, regexReplace, regexReplacePerl, toCharacterCode,
                      makeRStringLiteral, makeUStringLiteral, interpretRStringLiteral,
                      interpretUStringLiteral, convertToUtf8, convertFromUtf8,
                      convertFromUtf8ToString, concat, appendM, convertFromBlob, convertToBlob)
}

namespace Collections {
WEIR_COMPAT_FUNCTIONS(blobSize, range, makeSequence, concat, concatM, insert, remove, at, slice,
                      selectFromList, reverse, reverseM, sort, sortM, sortIndices,
                      lexicographicalCompare, pairwiseCompare, pairwiseMin, pairwiseMax,
                      countDistinct, find, findOf, findNotOf, findFirst, findLast, findFirstOf,
                      findLastOf, findFirstNotOf, findLastNotOf, toSet, setUnion, setIntersection,
                      setDifference, keys)
}

// NOLINTBEGIN(readability-identifier-naming): the names are IBM's
namespace Math {
WEIR_COMPAT_FUNCTIONS(nanw, nanl, infw, infl, PI, isNaN, isInf, sin, cos, tan, asin, acos, atan,
                      exp, log, ln, log10, lg, ceil, floor, round, fmod, sqrt, pow, abs, max, min,
                      median, kthelem, sum, avg, stddev, srand, random)
}

namespace Time {
WEIR_COMPAT_FUNCTIONS(createTimestamp, getSeconds, getNanoseconds, getMachineId, add, diffAsNanos,
                      diffAsSecs, getTimestamp, getTimestampInSecs, getCPUCounterInNanoSeconds,
                      ctime, timeStringToTimestamp, timeStringtoTimestamp, year, month, day, hour,
                      minute, second, dayOfYear, dayOfWeek, gmyear, gmmonth, gmday, gmhour,
                      gmminute, gmsecond, gmdayOfYear, gmdayOfWeek)
}

namespace File {
WEIR_COMPAT_FUNCTIONS(mkdir, remove, fopen, fclose, fflush, ftell, fseek, optSEEK_SET, optSEEK_CUR,
                      optSEEK_END, rewind, feof, clearerr, fstat, fwriteString, fwriteTxt,
                      fwriteBin, fwrite, fwriteblob, freadToken, freadLine, freadTxt, freadBin,
                      fread, freadfile, isEOF, isEACCES, isEAGAIN, isEBADF, isEFAULT, isEFBIG,
                      isEINTR, isEINVAL, isEIO, isEISDIR, isELOOP, isEMFILE, isENAMETOOLONG,
                      isENFILE, isENODEV, isENOENT, isENOMEM, isENOSPC, isENOTDIR, isENXIO,
                      isEOVERFLOW, isEPERM, isEPIPE, isEROFS, isESPIPE, isETXTBSY, isEWOULDBLOCK)
}

namespace Utility {
WEIR_COMPAT_FUNCTIONS(print, println, printString, printStringLn, flushStdio, formatNumber,
                      parseNumber, strtoll, strtoull, strtod, strerror, hashCode, hashCodeForEach,
                      evalPredicate, getSubmissionTimeValue, getSubmissionTimeListValue,
                      getApplicationDir, dataDirectory, getMainCompositeName, getApplicationName,
                      getJobName, getRelaunchCount, getThisOperatorName, getThisOperatorLogicalName,
                      getChannel, getLocalChannel, getAllChannels, getMaxChannels,
                      getLocalMaxChannels, getAllMaxChannels, isStandalone, jobID, PEID,
                      getJobGroup, instanceID, domainID, getApplicationConfiguration,
                      getApplicationConfigurationProperty, getEnvironmentVariable, getHostName,
                      getShortHostName, getConfiguredHostName, getIPAddress, mktemp, shutdownPE,
                      isShutdown, block, blockUntilShutdown, isControlInputPort,
                      isConsistentInputPort, isInConsistentRegion, isStartOfConsistentRegion,
                      isEndOfConsistentRegion, isTriggerOfConsistentRegion,
                      getConsistentRegionIndex, getSequenceId, getResetAttempt, getDrainTimeout,
                      getResetTimeout, resetConsistentRegion, hasCustomMetric, getCustomMetricValue,
                      setCustomMetricValue, getCustomMetricNames)
}
// NOLINTEND(readability-identifier-naming)

namespace String {

/// `text[from:to]`
inline rstring subSlice(const rstring& text, uint32 from, uint32 to) {
  if (from > text.size()) THROW(SPLRuntimeInvalidArgument, "the slice starts past the end");
  return {text, from, to > from ? to - from : 0};
}

}  // namespace String

// A conversion would make these take as long as their collection is large.
namespace Collections {

int32 size(const auto& all) { return static_cast<int32>(all.getSize()); }
void clearM(auto& all) { all.clear(); }

template <class All>
boolean has(const All& all, const auto& value) {
  if constexpr (weir::detail::SetOrMap<All>) {
    return all.find(value) != all.end();
  } else {
    return std::find(all.begin(), all.end(), value) != all.end();
  }
}

template <class T>
void appendM(list<T>& all, const std::type_identity_t<T>& value) {
  all.push_back(value);
}
inline void appendM(blob& bytes, uint8 more) { bytes += more; }
inline void appendM(blob& bytes, const list<uint8>& more) {
  bytes.append(reinterpret_cast<const unsigned char*>(more.data()), more.size());
}

template <class T>
void insertM(list<T>& all, const std::type_identity_t<T>& value, int32 index) {
  all.insert(weir::spl::fn::placeIn(all, index), value);
}
template <class T>
void insertM(list<T>& all, const list<T>& more, int32 index) {
  if (&more == &all) return Collections::insertM(all, list<T>(more), index);
  all.insert(weir::spl::fn::placeIn(all, index), more.begin(), more.end());
}
template <class T>
void insertM(set<T>& all, const std::type_identity_t<T>& value) {
  all.add(value);
}
template <class K, class V>
void insertM(map<K, V>& all, const std::type_identity_t<K>& key,
             const std::type_identity_t<V>& value) {
  all.add(key, value);
}

template <class All>
void removeM(All& all, int32 first, int32 last) {
  if (last < first || last < 0) return;
  if (last >= all.end() - all.begin()) THROW(SPLRuntimeInvalidIndex, "there is no index " << last);
  all.erase(weir::spl::fn::placeIn(all, first), weir::spl::fn::placeIn(all, last + 1));
}
template <class All>
void removeM(All& all, const auto& which) {
  if constexpr (weir::detail::SetOrMap<All>) {
    all.erase(which);
  } else {
    Collections::removeM(all, static_cast<int32>(which), static_cast<int32>(which));
  }
}

}  // namespace Collections

namespace Utility {

[[noreturn]] inline void abort(const std::string& /*file*/ = {}, int /*line*/ = 0) {
  weir::spl::fn::abort(weir::compat::context());
}

}  // namespace Utility
}  // namespace SPL::Functions
