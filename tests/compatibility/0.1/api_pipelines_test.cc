// Pipelines, formats, and the options of what needs a server.

#include <weir/flink/job.h>
#include <weir/io/compress_operators.h>
#include <weir/io/directory_scan.h>
#include <weir/io/sockets.h>
#include <weir/io/spl_readers.h>
#include <weir/io/spl_text.h>
#include <weir/io/spl_writers.h>
#include <weir/kafka/kafka.h>
#include <weir/status/status_server.h>

#include "api.h"

namespace api {
namespace {

TEST(Api, PipelineFromCsvToCsv) {
  const Folder folder;
  const std::string input = folder.put("in.csv",
                                       "title\n"
                                       "Day;Clock;#RIC;volume\n"
                                       "01/01/1970;00:00:01;'=A';1\n"
                                       "01/01/1970;00:00:02;=A;2\n"
                                       "01/01/1970;00:00:03;B;many\n"
                                       "01/01/1970;00:01:30;B;4\n"
                                       "01/01/1970;00:00:04;B;8\n");
  const weir::CsvReadOptions options{.columns = {{"time", {"Day", "Clock"}}, {"symbol", "#RIC"}},
                                     .separator = ';',
                                     .quote = '\'',
                                     .header = true,
                                     .skipLines = 1,
                                     .decimalMark = weir::DecimalMark::Comma,
                                     .missing = weir::defaultMissingWords(),
                                     .time = {.format = "%d/%m/%Y %T",
                                              .zone = "UTC",
                                              .dateOrder = weir::DateOrder::DayFirst,
                                              .epochUnit = weir::EpochUnit::Seconds},
                                     .encoding = weir::Encoding::Utf8,
                                     .badRows = weir::BadRows::Skip,
                                     .recordBytesMax = weir::defaultRecordBytesMax};
  weir::Job job;
  std::vector<weir::BadRow> rejected;
  std::vector<Trade> late;
  const weir::SourceStream<Trade> trades = job.read(weir::csv<Trade>(input, options)).named("in");
  trades.rejected().into(rejected);
  const auto bars = trades.eventTime(&Trade::time, {.lag = 5s})
                        .keyBy(&Trade::symbol)
                        .window(weir::tumbling(1min))
                        .aggregate(weir::sum(&Trade::volume), weir::count().as("trades"))
                        .named("bars");
  bars.late().into(late);
  bars.write(weir::csv(folder / "out.csv",
                       {.header = true, .separator = ';', .missing = "NA", .guardFormulas = true}));
  const weir::Report report = job.run({.threads = 2, .batchSize = 2});

  EXPECT_EQ(folder.get("out.csv"),
            "window_start;window_end;symbol;sum_volume;trades\n"
            "1970-01-01T00:00:00Z;1970-01-01T00:01:00Z;'=A;3;2\n"
            "1970-01-01T00:01:00Z;1970-01-01T00:02:00Z;B;4;1\n");
  EXPECT_EQ(late.at(0).volume, 8);
  const weir::BadRow& bad = rejected.at(0);
  EXPECT_EQ(std::tie(bad.file, bad.line, bad.column, bad.text),
            std::tuple(input, 5U, "volume", "many"));
  EXPECT_EQ(report.late(), 1);
  EXPECT_EQ(report.skipped(), 1);
  const weir::OperatorReport& window = report["bars"];
  EXPECT_EQ(window.in.at(0), 4);
  named(bad.reason, bad.record, window.name, window.out, window.counters, window.watermark,
        report.operators, report.warnings, report.stopped, report.summary());
}

TEST(Api, JsonLinesAndSplFormats) {
  const Folder folder;
  const std::string input = folder.put("in.jsonl", R"({"at":1500,"s":{"name":"A"},"volume":7})");
  weir::Job job;
  const auto trades =
      job.read(weir::jsonLines<Trade>(input, {.columns = {{"time", "at"}, {"symbol", "s.name"}},
                                              .time = {.epochUnit = weir::EpochUnit::Milliseconds},
                                              .decimalMark = weir::DecimalMark::Point,
                                              .encoding = weir::Encoding::Detect,
                                              .badRows = weir::BadRows::Fail,
                                              .recordBytesMax = 1000}));
  trades.write(weir::jsonLines(folder / "{}.jsonl")
                   .rolling({.rows = 9, .bytes = 999, .atWindowMarker = true}));
  std::vector<std::string> records;
  const weir::SplRecords text{.format = weir::SplFormat::Txt,
                              .separator = ',',
                              .eolMarker = "\n",
                              .hasDelayField = false,
                              .hasPunctuations = false,
                              .omit = {"time"}};
  const weir::SplWriteOptions write{.records = text, .quoteStrings = true};
  trades.through<weir::Format<Trade, std::string>>("format", write).into(records);
  job.run();
  EXPECT_EQ(folder.get("000000.jsonl"),
            R"({"time":"1970-01-01T00:00:01.500Z","symbol":"A","volume":7})"
            "\n");
  EXPECT_EQ(records.at(0), "{symbol=\"A\",volume=7}\n");

  Ints list;
  std::string spelled;
  const weir::Schema& schema = weir::schemaOf<Ints>();
  EXPECT_EQ(weir::parseSplText("[1, 2]", schema, &list), "");
  weir::appendSplText(schema, &list, spelled);
  EXPECT_EQ(spelled, "[1,2]");
  EXPECT_EQ(weir::splTypeName(schema), "list<int32>");
  EXPECT_EQ(schema.kind, weir::Schema::Kind::List);
  EXPECT_EQ(weir::schemaOf<Trade>().fields.at(1).name, "symbol");

  const weir::SplReadOptions read{.records = text,
                                  .badRows = weir::BadRows::Skip,
                                  .headerLines = 0,
                                  .ignoreExtraValues = false,
                                  .joinsAtCr = false,
                                  .blockSize = 0,
                                  .recordBytesMax = 1000};
  named(weir::SplFileInput{.path = "in",
                           .read = read,
                           .directory = ".",
                           .compression = weir::Compression::Bzip2,
                           .encoding = "UTF-8",
                           .initDelay = 1s,
                           .hot = false,
                           .ignoreOpenErrors = true,
                           .deleteFile = false,
                           .moveToDirectory = "done"},
        weir::SplFileOutput{.path = "out",
                            .write = write,
                            .directory = ".",
                            .compression = weir::Compression::Zlib,
                            .encoding = "UTF-8",
                            .append = true,
                            .closeMode = weir::CloseMode::Time,
                            .limit = 0,
                            .timePerFile = 1s,
                            .moveToDirectory = "done",
                            .ignoreWriteErrors = true},
        weir::DirectoryScanOptions{.pattern = "csv$",
                                   .sleepTime = 1s,
                                   .initDelay = 1s,
                                   .sortByName = true,
                                   .descending = true,
                                   .moveToDirectory = "done",
                                   .ignoreDotFiles = true,
                                   .ignoreExistingFilesAtStartup = true},
        weir::FoundFile{.name = "",
                        .path = "",
                        .source = "",
                        .destination = "",
                        .size = 0,
                        .accessed = {},
                        .changed = {},
                        .modified = {}},
        weir::CompressOptions{.compression = weir::Compression::Zstd,
                              .end = weir::StreamEnd::Tuple,
                              .tupleBytesMax = 1000},
        weir::LineNumber{.value = 1}, &weir::OutputFile::compression,
        sizeof(weir::SplFileReader<std::string, Trade>), sizeof(weir::RecordPlace));
  named(weir::SplFormat::Csv, weir::SplFormat::Line, weir::SplFormat::Block, weir::SplFormat::Bin,
        weir::CloseMode::Never, weir::CloseMode::Punct, weir::CloseMode::Size,
        weir::CloseMode::Dynamic, weir::StreamEnd::FinalMarker, weir::StreamEnd::WindowMarker,
        weir::Compression::None, weir::Compression::Gzip, weir::Encoding::Utf16LittleEndian,
        weir::Encoding::Utf16BigEndian, weir::Encoding::Windows1252, weir::DateOrder::Unknown,
        weir::DateOrder::MonthFirst, weir::EpochUnit::Detect, weir::EpochUnit::Microseconds,
        weir::EpochUnit::Nanoseconds, weir::DecimalMark::Detect);
}

TEST(Api, SourcesAndSteps) {
  weir::Job job;
  Ints odd, even, thirds, emitted, pushed;
  const auto [yes, no] = job.generate(5, [](std::uint64_t i) { return static_cast<int>(i); })
                             .filter([](int n) { return n > 0; })
                             .split([](int n) { return n % 2 == 1; });
  yes.map([](int n) { return n * 10; }).into(odd);
  no.flatMap([](int n) { return Ints{n, n}; }).into(even);
  job.from({1, 2, 5}).split(3, [](int n) { return n % 3; }).at(2).into(thirds);
  job.source<int>([](const weir::Emit<int>& emit, const std::stop_token&) { emit(7); })
      .forEach([&](int n) { emitted.push_back(n); });
  const weir::Inlet<int> inlet = job.inlet<int>();
  inlet.into(pushed);
  job.start();
  EXPECT_TRUE(inlet.push(1));
  EXPECT_TRUE(inlet.push(Ints{2, 3}));
  inlet.close();
  job.wait();
  EXPECT_EQ(odd, (Ints{10, 30}));
  EXPECT_EQ(even, (Ints{2, 2, 4, 4}));
  EXPECT_EQ(thirds, (Ints{2, 5}));
  EXPECT_EQ(emitted, Ints{7});
  EXPECT_EQ(pushed, (Ints{1, 2, 3}));
}

// This job is never run, so nothing connects.
TEST(Api, LiveEndsAreConstructed) {
  const Folder folder;
  const weir::TcpOptions tcp{.role = weir::SocketRole::Client,
                             .address = "127.0.0.1",
                             .port = "9",
                             .connections = 1,
                             .bufferBytes = 4096,
                             .initDelay = 1s,
                             .checksPeer = true};
  const weir::UdpOptions udp{.address = "127.0.0.1",
                             .port = "9",
                             .bufferBytes = 4096,
                             .sender = "127.0.0.1",
                             .initDelay = 1s,
                             .timeToLive = 1};
  weir::RecordFormat format = weir::asJson();
  format.omit = {"time"};
  const std::vector<weir::Origin> origins{
      weir::followFile(folder / "log", weir::asCsv({.header = false})),
      weir::watchFiles(folder / "*", format, {.period = 1s, .settleTime = 2s}),
      weir::fromTcp(tcp, weir::asSpl({}, false)), weir::fromUdp(udp, weir::asBytes("symbol"))};
  const std::vector<weir::Destination> destinations{weir::toTcp(tcp, format),
                                                    weir::toUdp(udp, format)};
  weir::Job job;
  job.read<Trade>(origins[0])
      .eventTime(&Trade::time, {.lag = 1s,
                                .jumpLimit = 1h,
                                .jumpConfirmations = 2,
                                .idleTimeout = 1min,
                                .advanceAfter = 2min})
      .write(weir::csv(folder / "out.csv"));
  named(weir::Delivery{.remoteAddress = "", .remotePort = 1, .localPort = 2, .number = 3},
        sizeof(weir::LiveSource<Trade>), sizeof(weir::LiveSink<Trade>));

  const weir::KafkaProperties properties =
      weir::readKafkaProperties(folder.put("client.properties", "client.id=weir\n"));
  EXPECT_EQ(properties.at("client.id"), "weir");
  named(weir::KafkaMembers{.key = "k",
                           .timestamp = "t",
                           .headers = "h",
                           .topic = "o",
                           .partition = "p",
                           .offset = "n"},
        weir::KafkaStart::Beginning, weir::KafkaStart::End, weir::KafkaStart::Time,
        weir::KafkaStart::Group,
        weir::fromKafka({.brokers = "127.0.0.1:9",
                         .topics = {"in"},
                         .members = {.key = "symbol"},
                         .properties = properties,
                         .start = weir::KafkaStart::Offsets,
                         .startTime = {},
                         .startOffsets = {5},
                         .partitions = {0},
                         .share = 0,
                         .shares = 1,
                         .stopAtEnd = true,
                         .acceptLoss = true,
                         .groupId = "group",
                         .discoveryPeriod = 1s,
                         .triggerCount = 1},
                        format),
        weir::toKafka({.brokers = "127.0.0.1:9",
                       .topics = {"out"},
                       .members = {.key = "symbol"},
                       .properties = properties,
                       .markerTopic = "markers"},
                      format));

  const weir::StatusServer server(job, "127.0.0.1:0", "trades");
  EXPECT_TRUE(server.url().starts_with("http://127.0.0.1:"));

  static_assert(requires(weir::Job& built, const weir::flink::Values& values) {
    weir::flink::build(built, values);
    values["in"] + values.get("out", "-");
  });
}

TEST(Api, TimesKeysAndCheckpoints) {
  EXPECT_EQ(weir::toString(at(61)), "1970-01-01T00:01:01Z");
  EXPECT_EQ(weir::toString(weir::Duration(90s)), "90s");
  static_assert(weir::saturatingAdd(weir::minTime, -weir::tick) == weir::minTime);
  const weir::TimeZone zone("UTC");
  const weir::TimeZone::Instants instants = zone.toInstants(std::chrono::local_seconds(5s));
  EXPECT_EQ(instants.earliest, at(5));
  weir::ManualClock clock(at(1));
  clock.advance(2s);
  EXPECT_EQ(static_cast<weir::Clock&>(clock).now(), at(3));
  named(zone.name(), instants.latest, instants.skipped, weir::SystemClock().now(), weir::maxTime);

  static_assert(weir::HasFields<Trade> && weir::Checkpointable<Trade>);
  EXPECT_EQ(weir::fieldName<Trade>(&Trade::volume), "volume");
  std::string names;
  weir::forEachField<Trade>([&](std::string_view name, auto) { names += name; });
  EXPECT_EQ(names, "timesymbolvolume");
  EXPECT_TRUE(weir::sameKey(Trade(), Trade()));
  EXPECT_EQ(weir::hashKey(0.0), weir::hashKey(-0.0));

  weir::KeyTable<std::string, int> table;
  table["a"] = 1;
  table["b"] = 2;
  EXPECT_TRUE(table.erase("a"));
  weir::Checkpoint written;
  written << table << 2.5;
  table = {};
  EXPECT_TRUE(table.empty());
  weir::Checkpoint read(written.bytes());
  read >> table;
  EXPECT_EQ(read.take<double>(), 2.5);
  EXPECT_TRUE(read.atEnd());
  EXPECT_EQ(table.size(), 1U);
  EXPECT_EQ(*table.find("b"), 2);
  read.rewind();
  EXPECT_THROW(read.take<bool>(), weir::StateError);
  EXPECT_THROW(weir::tumbling(0s), weir::UsageError);
  const Folder folder;
  EXPECT_THROW(weir::Job().read(weir::csv<Trade>(folder / "missing.csv")), weir::IoError);
}

}  // namespace
}  // namespace api
