// The prototypes of the built-in functions. Their code is in weir/spl/detail/functions.h.

#include "compiler/toolkit/toolkit.h"

namespace weir::compiler::toolkit {
namespace {

constexpr std::string_view strings = R"(
  <string T> int32 length(T str);
  <string T> T lower(T str);
  <string T> T upper(T str);
  <string T> T trim(T str, T characters);
  <string T> T ltrim(T str, T characters);
  <string T> T rtrim(T str, T characters);
  <string T> T substring(T str, int32 start, int32 count);
  <string T> int32 findFirst(T str, T part);
  <string T> int32 findFirst(T str, T part, int32 from);
  <string T> int32 findLast(T str, T part, int32 from);
  <string T> int32 findFirstOf(T str, T characters);
  <string T> int32 findFirstOf(T str, T characters, int32 from);
  <string T> int32 findLastOf(T str, T characters, int32 from);
  <string T> int32 findFirstNotOf(T str, T characters);
  <string T> int32 findFirstNotOf(T str, T characters, int32 from);
  <string T> int32 findLastNotOf(T str, T characters, int32 from);
  <string T> list<T> tokenize(T str, T delimiters, boolean keepEmpty);
  void tokenize(rstring str, rstring delimiter, boolean keepEmpty, boolean anyCharacter,
                mutable list<rstring> tokens);
  void tokenize(ustring str, ustring delimiter, boolean keepEmpty, boolean anyCharacter,
                mutable list<ustring> tokens);
  <string T> list<T> csvTokenize(T str);
  <string T> list<T> regexMatch(T str, T pattern);
  <string T> list<T> regexMatchPerl(T str, T pattern);
  <string T> T regexReplace(T str, T pattern, T replacement, boolean global);
  <string T> T regexReplacePerl(T str, T pattern, T replacement, boolean global);
  <string T> uint32 toCharacterCode(T str);
  rstring makeRStringLiteral(rstring str);
  rstring makeUStringLiteral(ustring str);
  rstring interpretRStringLiteral(rstring literal);
  ustring interpretUStringLiteral(rstring literal);
  rstring convertToUtf8(rstring bytes, rstring encoding);
  rstring convertToUtf8(list<uint8> bytes, rstring encoding);
  list<uint8> convertFromUtf8(rstring str, rstring encoding);
  rstring convertFromUtf8ToString(rstring str, rstring encoding);
  rstring concat(rstring first, rstring second);
  void appendM(mutable rstring str, rstring more);
  rstring convertFromBlob(blob bytes);
  blob convertToBlob(rstring str);
)";

constexpr std::string_view collections = R"(
  <collection T> int32 size(T values);
  <collection T> void clearM(mutable T values);
  int32 size(blob bytes);
  uint64 blobSize(blob bytes);
  void clearM(mutable blob bytes);
  void appendM(mutable blob bytes, uint8 more);
  void appendM(mutable blob bytes, list<uint8> more);

  list<int32> range(int32 limit);
  list<int32> range(int32 start, int32 limit);
  list<int32> range(int32 start, int32 limit, int32 step);
  <list T> list<int32> range(T values);
  <numeric T> list<T> makeSequence(T first, int32 count);
  <numeric T> list<T> makeSequence(T first, int32 count, T step);
  <string T> list<T> makeSequence(T prefix, int32 count);

  <any T> void appendM(mutable list<T> values, T value);
  <any T> list<T> concat(list<T> values, list<T> more);
  <any T> void concatM(mutable list<T> values, list<T> more);
  <any T> list<T> insert(list<T> values, T value, int32 index);
  <any T> list<T> insert(list<T> values, list<T> more, int32 index);
  <any T> void insertM(mutable list<T> values, T value, int32 index);
  <any T> void insertM(mutable list<T> values, list<T> more, int32 index);
  <list T> T remove(T values, int32 index);
  <list T> T remove(T values, int32 first, int32 last);
  <list T> T remove(T values, list<int32> indexes);
  <list T> void removeM(mutable T values, int32 index);
  <list T> void removeM(mutable T values, int32 first, int32 last);
  <any T> list<T> at(list<T> values, list<uint32> indexes);
  <list T> T slice(T values, int32 from, int32 count);
  <list T> T slice(T values, int32 from, int32 count, int32 skip);
  <list T> T slice(T values, int32 from, int32 count, int32 skip, int32 tape);
  <list T> T selectFromList(list<boolean> selectors, T ifTrue, T ifFalse);
  <list T> T reverse(T values);
  <list T> void reverseM(mutable T values);

  <ordered T> list<T> sort(list<T> values);
  <ordered T> void sortM(mutable list<T> values);
  <ordered T> list<uint32> sortIndices(list<T> values);
  <ordered T> int32 lexicographicalCompare(list<T> a, list<T> b);
  <ordered T> list<int32> pairwiseCompare(list<T> a, list<T> b);
  <ordered T> list<int32> pairwiseCompare(list<T> a, T b);
  <ordered T> list<int32> pairwiseCompare(T a, list<T> b);
  <ordered T> list<T> pairwiseMin(list<T> a, list<T> b);
  <ordered T> list<T> pairwiseMax(list<T> a, list<T> b);

  <any T> boolean has(list<T> values, T value);
  <any T> int32 countDistinct(list<T> values);
  <any T> list<int32> find(list<T> values, T item);
  <any T> list<int32> findOf(list<T> values, list<T> items);
  <any T> list<int32> findNotOf(list<T> values, list<T> items);
  <any T> int32 findFirst(list<T> values, T item);
  <any T> int32 findFirst(list<T> values, T item, int32 from);
  <any T> int32 findFirst(list<T> values, list<T> run);
  <any T> int32 findFirst(list<T> values, list<T> run, int32 from);
  <any T> int32 findLast(list<T> values, T item, int32 from);
  <any T> int32 findLast(list<T> values, list<T> run, int32 last);
  <any T> int32 findFirstOf(list<T> values, list<T> items);
  <any T> int32 findFirstOf(list<T> values, list<T> items, int32 from);
  <any T> int32 findLastOf(list<T> values, list<T> items, int32 from);
  <any T> int32 findFirstNotOf(list<T> values, list<T> items);
  <any T> int32 findFirstNotOf(list<T> values, list<T> items, int32 from);
  <any T> int32 findLastNotOf(list<T> values, list<T> items, int32 from);

  <any T> set<T> toSet(list<T> values);
  <any T> boolean has(set<T> values, T value);
  <any T> set<T> insert(set<T> values, T value);
  <any T> void insertM(mutable set<T> values, T value);
  <any T> set<T> remove(set<T> values, T value);
  <any T> void removeM(mutable set<T> values, T value);
  <any T> void concatM(mutable set<T> values, set<T> more);
  <set T> T setUnion(T a, T b);
  <set T> T setIntersection(T a, T b);
  <set T> T setDifference(T a, T b);

  <any K, any V> list<K> keys(map<K, V> values);
  <any K, any V> boolean has(map<K, V> values, K key);
  <any K, any V> map<K, V> insert(map<K, V> values, K key, V value);
  <any K, any V> void insertM(mutable map<K, V> values, K key, V value);
  <any K, any V> map<K, V> remove(map<K, V> values, K key);
  <any K, any V> void removeM(mutable map<K, V> values, K key);
)";

constexpr std::string_view math = R"(
  float32 nanw(); float64 nanl(); float32 infw(); float64 infl(); float64 PI();
  <floatingpoint T> boolean isNaN(T x);
  <floatingpoint T> boolean isInf(T x);
  <floatingpoint T> T sin(T x); <floatingpoint T> T cos(T x); <floatingpoint T> T tan(T x);
  <floatingpoint T> T asin(T x); <floatingpoint T> T acos(T x); <floatingpoint T> T atan(T x);
  <floatingpoint T> T exp(T x); <floatingpoint T> T log(T x); <floatingpoint T> T ln(T x);
  <floatingpoint T> T log10(T x); <floatingpoint T> T lg(T x); <floatingpoint T> T ceil(T x);
  <floatingpoint T> T floor(T x); <floatingpoint T> T round(T x);
  <floatingpoint T> T fmod(T x, T y);
  <numeric T> T sqrt(T x);
  <numeric T> T pow(T base, T exponent);
  <numeric T> T abs(T x);
  <numeric T> list<T> abs(list<T> values);
  <ordered T> T max(T a, T b);
  <ordered T> T min(T a, T b);
  <ordered T> T max(list<T> values);
  <ordered T> T min(list<T> values);
  <ordered T> T median(list<T> values);
  <ordered T> T kthelem(list<T> values, uint32 k);
  <numeric T> T sum(list<T> values);
  <numeric T> T avg(list<T> values);
  <numeric T> T stddev(list<T> values);
  <numeric T> T stddev(list<T> values, boolean sample);
  stateful int32 srand(int32 seed);
  stateful float64 random();
  stateful list<float64> random(int32 count);
)";

constexpr std::string_view times = R"(
  timestamp createTimestamp(int64 seconds, uint32 nanoseconds);
  timestamp createTimestamp(int64 seconds, uint32 nanoseconds, int32 machineId);
  int64 getSeconds(timestamp t);
  uint32 getNanoseconds(timestamp t);
  int32 getMachineId(timestamp t);
  timestamp add(timestamp t, float64 seconds);
  timestamp add(timestamp t, int64 nanoseconds);
  int64 diffAsNanos(timestamp a, timestamp b);
  float64 diffAsSecs(timestamp a, timestamp b);
  stateful timestamp getTimestamp();
  stateful float64 getTimestampInSecs();
  stateful int64 getCPUCounterInNanoSeconds();

  void time(timestamp t, mutable Sys.tm result);
  void time(timestamp t, rstring zone, mutable Sys.tm result);
  void gmtime(timestamp t, mutable Sys.tm result);
  timestamp toTimestamp(Sys.tm fields);
  timestamp toTimestamp(Sys.tm fields, boolean localByDefault);
  rstring ctime(timestamp t);
  rstring strftime(Sys.tm fields, rstring format);
  void strptime(rstring str, rstring format, mutable Sys.tm result, mutable uint32 used);
  <string T> timestamp toTimestamp(Sys.TimestampFormat format, T str);
  <string T> timestamp toTimestamp(Sys.TimestampFormat format, T str, T zone);
  <string T> timestamp timeStringToTimestamp(T date, T time, boolean lenient);
  <string T> timestamp timeStringToTimestamp(T date, T time, T zone, boolean lenient);
  <string T> timestamp timeStringtoTimestamp(T date, T time, boolean lenient);
  <string T> timestamp timeStringtoTimestamp(T date, T time, T zone, boolean lenient);

  uint32 year(timestamp t); uint32 month(timestamp t); uint32 day(timestamp t);
  uint32 hour(timestamp t); uint32 minute(timestamp t); uint32 second(timestamp t);
  uint32 dayOfYear(timestamp t); uint32 dayOfWeek(timestamp t);
  uint32 gmyear(timestamp t); uint32 gmmonth(timestamp t); uint32 gmday(timestamp t);
  uint32 gmhour(timestamp t); uint32 gmminute(timestamp t); uint32 gmsecond(timestamp t);
  uint32 gmdayOfYear(timestamp t); uint32 gmdayOfWeek(timestamp t);
)";

constexpr std::string_view files = R"(
  stateful contextual void mkdir(rstring path, uint32 mode, mutable int32 err);
  <string T> stateful contextual void remove(T path, mutable int32 err);
  <string T> stateful contextual uint64 fopen(T path, T mode, mutable int32 err);
  stateful int32 fclose(uint64 file, mutable int32 err);
  stateful int32 fflush(uint64 file, mutable int32 err);
  stateful int64 ftell(uint64 file, mutable int32 err);
  stateful void fseek(uint64 file, int64 offset, int32 whence, mutable int32 err);
  int32 optSEEK_SET(); int32 optSEEK_CUR(); int32 optSEEK_END();
  stateful void rewind(uint64 file);
  stateful boolean feof(uint64 file);
  stateful void clearerr(uint64 file);
  <string T> stateful contextual void fstat(T path, T what, mutable uint64 result,
                                            mutable int32 err);
  <string T> stateful contextual void fstat(T path, T what, mutable timestamp result,
                                            mutable int32 err);
  <string T> stateful void fstat(uint64 file, T what, mutable uint64 result, mutable int32 err);
  <string T> stateful void fstat(uint64 file, T what, mutable timestamp result, mutable int32 err);

  <string T> stateful void fwriteString(T str, uint64 file, mutable int32 err);
  <any T> stateful void fwriteTxt(T value, uint64 file, mutable int32 err);
  <any T> stateful void fwriteBin(T value, uint64 file, mutable int32 err);
  stateful void fwrite(list<uint8> bytes, uint64 file, uint64 offset, uint64 count,
                       mutable int32 err);
  stateful void fwriteblob(blob bytes, uint64 file, mutable int32 err);
  stateful rstring freadToken(uint64 file, mutable int32 err);
  stateful rstring freadLine(uint64 file, mutable int32 err);
  <any T> stateful void freadTxt(mutable T value, uint64 file, mutable int32 err);
  <any T> stateful void freadBin(mutable T value, uint64 file, mutable int32 err);
  stateful uint64 fread(mutable list<uint8> bytes, uint64 file, uint64 count, mutable int32 err);
  stateful void freadfile(mutable blob bytes, uint64 file, mutable int32 err);

  boolean isEOF(int32 err); boolean isEACCES(int32 err); boolean isEAGAIN(int32 err);
  boolean isEBADF(int32 err); boolean isEFAULT(int32 err); boolean isEFBIG(int32 err);
  boolean isEINTR(int32 err); boolean isEINVAL(int32 err); boolean isEIO(int32 err);
  boolean isEISDIR(int32 err); boolean isELOOP(int32 err); boolean isEMFILE(int32 err);
  boolean isENAMETOOLONG(int32 err); boolean isENFILE(int32 err); boolean isENODEV(int32 err);
  boolean isENOENT(int32 err); boolean isENOMEM(int32 err); boolean isENOSPC(int32 err);
  boolean isENOTDIR(int32 err); boolean isENXIO(int32 err); boolean isEOVERFLOW(int32 err);
  boolean isEPERM(int32 err); boolean isEPIPE(int32 err); boolean isEROFS(int32 err);
  boolean isESPIPE(int32 err); boolean isETXTBSY(int32 err); boolean isEWOULDBLOCK(int32 err);
)";

constexpr std::string_view utilities = R"(
  <any T> prints void print(T value);
  <any T> prints void println(T value);
  <string T> prints void printString(T str);
  <string T> prints void printStringLn(T str);
  void flushStdio();
  contextual boolean isTraceable(Trace.Level level);
  contextual boolean isLoggable(Log.Level level);
  <string T> contextual void appTrc(Trace.Level level, T message);
  <string T> contextual void appTrc(Trace.Level level, T message, T aspect);
  <string T> contextual void appLog(Log.Level level, T message);
  <string T> contextual void appLog(Log.Level level, T message, T aspect);
  <string T> contextual void log(Sys.LogLevel level, T message);
  <string T> contextual void log(Sys.LogLevel level, T message, T aspect);
  void assert(boolean condition);
  <string T> void assert(boolean condition, T message);
  void assert(list<boolean> conditions);
  <any T> void assert(map<T, boolean> conditions);

  rstring formatNumber(int64 value);
  rstring formatNumber(int64 value, uint32 width);
  rstring formatNumber(float64 value);
  rstring formatNumber(float64 value, uint32 width, uint32 precision, boolean scientific);
  <string T> int32 parseNumber(mutable int64 number, T str);
  <string T> int32 parseNumber(mutable float64 number, T str);
  int32 parseNumber(mutable int64 number, rstring str, int32 base);
  int64 strtoll(rstring str, int32 base);
  int64 strtoll(rstring str, int32 base, mutable int32 used);
  uint64 strtoull(rstring str, int32 base);
  uint64 strtoull(rstring str, int32 base, mutable int32 used);
  float64 strtod(rstring str);
  float64 strtod(rstring str, mutable int32 used);
  rstring strerror(int32 err);

  <any T> uint64 hashCode(T value);
  <list T> list<uint64> hashCodeForEach(T values);
  <any T> void swap(mutable T a, mutable T b);
  <tuple T> boolean evalPredicate(rstring predicate, T values, mutable int32 error);

  contextual rstring getSubmissionTimeValue(rstring name);
  contextual rstring getSubmissionTimeValue(rstring name, rstring otherwise);
  contextual list<rstring> getSubmissionTimeListValue(rstring name);
  contextual list<rstring> getSubmissionTimeListValue(rstring name, list<rstring> otherwise);
  contextual rstring getApplicationDir();
  contextual rstring dataDirectory();
  contextual rstring getMainCompositeName();
  contextual rstring getApplicationName();
  contextual rstring getJobName();
  contextual uint32 getRelaunchCount();
  contextual rstring getThisOperatorName();
  contextual rstring getThisOperatorLogicalName();
  contextual int32 getChannel();
  contextual int32 getLocalChannel();
  contextual list<int32> getAllChannels();
  contextual int32 getMaxChannels();
  contextual int32 getLocalMaxChannels();
  contextual list<int32> getAllMaxChannels();

  boolean isStandalone(); uint64 jobID(); uint64 PEID();
  rstring getJobGroup(); rstring instanceID(); rstring domainID();
  stateful int32 getApplicationConfiguration(mutable map<rstring, rstring> properties,
                                             rstring name);
  stateful rstring getApplicationConfigurationProperty(rstring configuration, rstring property,
                                                       rstring otherwise);
  stateful rstring getApplicationConfigurationProperty(rstring configuration, rstring property,
                                                       mutable int32 error);
  stateful rstring getEnvironmentVariable(rstring name);
  stateful rstring getEnvironmentVariable(rstring name, rstring otherwise);
  stateful rstring getEnvironmentVariable(rstring name, mutable boolean isSet);
  stateful rstring getHostName();
  stateful rstring getShortHostName();
  stateful rstring getConfiguredHostName();
  stateful rstring getIPAddress();
  stateful contextual rstring mktemp(rstring pattern);

  stateful contextual void abort();
  stateful contextual void shutdownPE();
  stateful contextual boolean isShutdown();
  stateful contextual void block(float64 seconds);
  stateful contextual void blockUntilShutdown();

  stateful contextual boolean isControlInputPort(uint32 port);
  stateful contextual boolean isConsistentInputPort(uint32 port);
  stateful contextual boolean isInConsistentRegion();
  stateful contextual boolean isStartOfConsistentRegion();
  stateful contextual boolean isEndOfConsistentRegion();
  stateful contextual boolean isTriggerOfConsistentRegion();
  stateful contextual int32 getConsistentRegionIndex();
  stateful contextual int64 getSequenceId();
  stateful contextual int32 getResetAttempt();
  stateful contextual float64 getDrainTimeout();
  stateful contextual float64 getResetTimeout();
  stateful contextual void resetConsistentRegion();

  <string T> stateful contextual void createCustomMetric(T name, T description, Sys.Kind kind,
                                                         int64 value);
  <string T> stateful contextual boolean hasCustomMetric(T name);
  <string T> stateful contextual void getCustomMetricValue(T name, mutable int64 value);
  <string T> stateful contextual void setCustomMetricValue(T name, int64 value);
  stateful contextual list<rstring> getCustomMetricNames();
  stateful contextual void getInputPortMetricValue(
      uint32 port, Sys.OperatorInputPortMetricName name, mutable int64 value);
  stateful contextual void getOutputPortMetricValue(
      uint32 port, Sys.OperatorOutputPortMetricName name, mutable int64 value);
)";

constexpr std::string_view eventTimes = R"(
  timestamp toTimestamp(int64 ticks, Sys.Resolution resolution);
  timestamp toTimestamp(uint64 ticks, Sys.Resolution resolution);
  int64 int64TicksFromTimestamp(timestamp t, Sys.Resolution resolution);
  uint64 uint64TicksFromTimestamp(timestamp t, Sys.Resolution resolution);
)";

}  // namespace

std::vector<BuiltinNamespace> builtinFunctions() {
  return {{"spl.string", strings},      {"spl.collection", collections},
          {"spl.math", math},           {"spl.time", times},
          {"spl.file", files},          {"spl.utility", utilities},
          {"spl.eventtime", eventTimes}};
}

}  // namespace weir::compiler::toolkit
