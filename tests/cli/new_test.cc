#include <chrono>
#include <filesystem>

#include "cli/shell.h"

namespace weir::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class New : public Shell {
 protected:
  /// The job for the data, without its blanks and line ends. It must pass `check`.
  std::string jobFor(const std::string& data, Words options = {}) const {
    options.insert(options.begin(), {"new", dir.write("the \"data\".txt", data)});
    Result result = weir(options);
    EXPECT_EQ(result.status, 0) << result;
    dir.write("job.spl", result.out);
    EXPECT_THAT(weir({"check", "job.spl"}), prints("")) << result.out;
    std::erase_if(result.out, [](char c) { return c == ' ' || c == '\n'; });
    return result.out;
  }

  Result refusalOf(const std::string& data) const { return weir({"new", dir.write("data", data)}); }
};

TEST_F(New, InfersTypesAndWhatIsOptional) {
  EXPECT_THAT(jobFor("at,name,n,x,ok,zip,big,some,none\n"
                     "2024-03-04T10:00:00Z,a,1,1,true,02134,99999999999999999999,NA,\n"
                     "2024-03-04T10:00:01Z,7,-2,2.5,FALSE,10001,1,3,\n"),
              HasSubstr("typeRow=timestampat,rstringname,int64n,float64x,booleanok,rstringzip,"
                        "rstringbig,optional<int64>some,rstringnone;"));
}

TEST_F(New, AveragesAColumnThatLacksAValue) {
  EXPECT_THAT(jobFor("day,n\n2024-03-04,1\n2024-03-05,\n2024-03-06,2\n"),
              HasSubstr("meanN=Average((optional<float64>)n)"));
}

TEST_F(New, ACellOfBlanksIsMissing) {
  EXPECT_THAT(jobFor("name,n\na,1\nb,\"  \"\nc,2\n"), HasSubstr("optional<int64>n;"));
}

TEST_F(New, AColumnWithoutANameGoesByTheOneThatTheJobGivesIt) {
  EXPECT_THAT(jobFor("1415550100,5\n1415550101,9\n", {"--time", "column1"}),
              HasSubstr("eventTimeAttribute=column1"));
}

TEST_F(New, SaysWhatKeepsAColumnFromBeingNumbersOrTimes) {
  EXPECT_THAT(jobFor("x\n1\n#DIV/0!\n2\n"), HasSubstr("rstringx;//anumber,butfor\"#DIV/0!\""));
  EXPECT_THAT(jobFor("x\n2024-03-04\n9999-12-31\n2024-03-05\n"),
              HasSubstr("rstringx;//atime,butfor\"9999-12-31\""));
}

TEST_F(New, TakesANumberForATimeOnlyByItsName) {
  const std::string data = "phone,ts\n1415550100,1709562600000\n1415550101,1709562601000\n";
  EXPECT_THAT(jobFor(data), HasSubstr("typeRow=int64phone,timestampts;"));
  EXPECT_THAT(jobFor(data, {"--time", "phone"}), HasSubstr("eventTimeAttribute=phone"));
  EXPECT_THAT(jobFor("a,b\nx,1\n"), Not(HasSubstr("@eventTime")));
}

TEST_F(New, TheLagCoversTheDisorderThatItSees) {
  EXPECT_THAT(jobFor("t\n2024-03-04 10:00:30\n2024-03-04 10:00:10\n2024-03-04 10:00:40\n"),
              HasSubstr("(eventTimeAttribute=t,lag=30.0)"));
}

TEST_F(New, AWindowOverDatesIsNoShorterThanADay) {
  EXPECT_THAT(jobFor("day\n2024-03-04\n2024-03-05\n"), HasSubstr("size:86400.0;"));
}

TEST_F(New, MapsNamesThatSplDoesNotAllow) {
  const std::string job =
      jobFor("type,Bid Price,2nd,\"a \"\"b\"\" \\\",Row,\xE6\x97\xA5,\nx,1,2,3,4,5,\n");
  EXPECT_THAT(
      job, HasSubstr("rstringtype_,int64bidPrice,int64column2nd,int64aB,int64Row2,int64column;"));
  EXPECT_THAT(job, HasSubstr(R"("column2nd":"2nd","aB":"a\"b\"\\","Row2":"Row")"));
  EXPECT_THAT(jobFor("Région,Počet ÉTÉ\nx,1\n"), HasSubstr("rstringRegion,int64pocetEte"));
}

TEST_F(New, NumbersColumnsThatHaveNoNamesOrTheSame) {
  EXPECT_THAT(jobFor("a\t1\nb\t2\n"),
              HasSubstr(R"(header:false;separator:"\t";columns:{"column1":"1","column2":"2"};})"));
  EXPECT_THAT(jobFor("Title\n\nx,x\n1,2\n"), HasSubstr("separator:\",\";skipLines:3;"));
  EXPECT_THAT(jobFor("land,2019\nx,1\n", {"--header", "yes"}),
              HasSubstr("rstringland,int64column2019"));
}

TEST_F(New, AsksWhereAFileHasTwoReadings) {
  EXPECT_THAT(refusalOf("day,n\n03/04/2024,1\n"), ends(1, "--date-order"));
  EXPECT_THAT(jobFor("day,n\n03/04/2024,1\n", {"--date-order", "dayFirst"}), HasSubstr("dayFirst"));
  EXPECT_THAT(jobFor("day,n\n03/04/2024,1\n03/14/2024,1\n"), HasSubstr("monthFirst"));
  EXPECT_THAT(refusalOf("a;n\nx;1,234\n"), ends(1, "--decimal-mark"));
  EXPECT_THAT(jobFor("a;n\nx;1,234\n", {"--decimal-mark", "comma"}), HasSubstr("float64n"));
  EXPECT_THAT(jobFor("a;n\nx;1,234\n", {"--decimal-mark", "point"}), HasSubstr("int64n"));
}

TEST_F(New, AsksAboutDatesThatCouldBeOtherDates) {
  const std::string yearFirst = "day,n\n24-05-13,1\n24-05-14,2\n",
                    hours = "time,n\n2024050622,1\n2024050623,2\n";
  EXPECT_THAT(refusalOf(yearFirst), ends(1, "yearFirst"));
  EXPECT_THAT(jobFor(yearFirst, {"--date-order", "yearFirst"}), HasSubstr("dateOrder:yearFirst;"));
  EXPECT_THAT(refusalOf(hours), ends(1, "--time-format or --epoch-unit"));
  EXPECT_THAT(jobFor(hours, {"--time-format", "%Y%m%d%H"}), HasSubstr("timestamptime,"));
}

TEST_F(New, ChoosesNoTypeThatLosesSomething) {
  EXPECT_THAT(
      jobFor("host,volts,part,app,phone,id,price,mixed\n"
             "192.168.100.200,3.125,12E3,10.1.12,+4412345678,9007199254740993,$4.50,$1\n"
             "192.168.100.201,3.250,120E2,10.2.11,+4412345679,1.5,($3.25),€1\n"),
      testing::AllOf(HasSubstr("rstringhost,float64volts,rstringpart,rstringapp,rstringphone,"
                               "rstringid,float64price,rstringmixed;"),
                     Not(HasSubstr("decimalMark:comma"))));
}

TEST_F(New, TakesAColumnsTypeFromItsOption) {
  const std::string data = "zip,day,n\n10001,03/04/2024,007\n";
  EXPECT_THAT(
      jobFor(data, {"--type", "zip=rstring", "--type", "day=rstring", "--type", "n=float64"}),
      HasSubstr("rstringzip,rstringday,float64n;"));
  EXPECT_THAT(weir({"new", dir.write("data", data), "--type", "day=int64"}),
              ends(1, "\"03/04/2024\""));
  EXPECT_THAT(weir({"new", "data", "--type", "zap=int64"}), ends(2, "no such column"));
  EXPECT_THAT(weir({"new", "data", "--type", "zip=text"}), ends(2, "COLUMN=TYPE"));
}

TEST_F(New, TheEventTimeIsTheOneThatMovesOn) {
  EXPECT_THAT(
      jobFor(
          "loaded,born,time\n2024-01-01,1990-01-01,2024-05-01\n2024-01-01,1960-01-01,2024-05-03\n"
          "2024-01-02,1970-01-01,2024-05-02\n2024-01-02,1980-01-01,2024-05-04\n"),
      HasSubstr("eventTimeAttribute=time,"));
}

TEST_F(New, ATimeOfBirthOrOfLoadingComesLast) {
  EXPECT_THAT(jobFor("birth_date,version,visit\n1950-01-01,2024.1.2,2024-05-01\n"
                     "1960-01-01,2024.1.3,2024-05-01\n1970-01-01,2024.1.4,2024-05-02\n"),
              HasSubstr("eventTimeAttribute=visit,"));
  EXPECT_THAT(jobFor("report,seen\n2024-06-01,2024-05-01 10:00\n2024-06-02,2024-05-01 11:00\n"),
              HasSubstr("eventTimeAttribute=seen,"));
}

TEST_F(New, AsksAboutDigitsThatMaySpellADate) {
  for (const char* data : {"time\n2405131030\n", "time\n240513103000\n", "time\n130520241030\n"})
    EXPECT_THAT(refusalOf(data), ends(1, "--time-format or --epoch-unit"));
  EXPECT_THAT(jobFor("time\n2405131030\n", {"--epoch-unit", "seconds"}),
              HasSubstr("timestamptime;"));
}

TEST_F(New, SectionsThatAreOneNumberStayText) {
  EXPECT_THAT(jobFor("section,price,x\n1.1,4.5,1.0000\n1.10,4.50,1.00\n1.2,4,1.3\n"),
              HasSubstr("rstringsection,float64price,float64x;"));
}

TEST_F(New, ADashAmongNumbersIsAMissingValue) {
  EXPECT_THAT(jobFor("day,x\n2024-05-01,1.5\n2024-05-01,-\n2024-05-01,NA\n2024-05-01,2.5\n"),
              HasSubstr("optional<float64>x;"));
  EXPECT_THAT(weir({"run", "job.spl"}), prints("start,rows,meanX\n2024-05-01T00:00:00Z,4,2\n"));
  EXPECT_THAT(jobFor("name,n\n-,1\nann,2\n"), Not(HasSubstr("missing:")));
}

TEST_F(New, FindsTheHeaderBelowMetadataAsWideAsTheTable) {
  EXPECT_THAT(jobFor("Source,Site,Units\nsurvey,north,7\nhour,wind,heat\n0,1.5,2\n1,2.5,3\n"),
              HasSubstr("typeRow=int64hour,float64wind,int64heat;"));
  EXPECT_THAT(jobFor("Station,42\nHeight,8\nday,n\n2024-05-01,1\n2024-05-02,2\n2024-05-03,2\n"),
              HasSubstr("typeRow=timestampday,int64n;"));
  EXPECT_THAT(jobFor("day,n\nUTC,kg\n2024-05-01,1\n2024-05-02,2\n2024-05-03,2\n"),
              HasSubstr("typeRow=timestampday,int64n;"));
}

TEST_F(New, TakesNoRowForAHeaderOrATitle) {
  EXPECT_THAT(jobFor("2024-05-01,ERR\n2024-05-02,1\n2024-05-03,2\n"),
              HasSubstr("header:false;separator:\",\";columns"));
  EXPECT_THAT(refusalOf("city,n\na,1\ncity,n,x\nb,2,3\nc,2,3\nd,2,3\n"), ends(1, "from line 3 on"));
  EXPECT_THAT(refusalOf("a,b\n2024-05-01,1\n2024-05-02,1\nday,n,x\n2024-05-03,2,3\n2024-05-04,2,3\n"
                        "2024-05-05,2,3\n"),
              ends(1, "from line 4 on"));
}

TEST_F(New, StartsASyslogInTheLatestYearThatFits) {
  const auto jobForLog = [&](const std::string& log) {
    using namespace std::chrono;
    const std::string path = dir.write("syslog", log);
    std::filesystem::last_write_time(path, file_clock::from_sys(sys_days(2026y / 6 / 1) + 0s));
    return weir({"new", path}).out;
  };
  EXPECT_THAT(jobForLog("Feb 28 10:00:00 h a: x\nFeb 29 10:00:00 h a: x\n"),
              HasSubstr("year : 2024;"));
  EXPECT_THAT(jobForLog("May 28 10:00:00 h a: x\nJul  1 10:00:00 h a: x\n"),
              HasSubstr("year : 2025;"));
  EXPECT_THAT(jobForLog("Dec 31 10:00:00 h a: x\nJan  1 10:00:00 h a: x\n"),
              testing::AllOf(HasSubstr("year : 2025;"), HasSubstr("lag = 1.0")));
}

TEST_F(New, JoinsThePartsOfATimeThatStandApart) {
  EXPECT_THAT(jobFor("offset,date,n,time,x,half\n-0400,2024-05-06,1,7:08,2,p.m.\n"),
              HasSubstr(R"({"time":["date","time","half","offset"]})"));
  EXPECT_THAT(jobFor("date,n,lap\n2024-05-06,1,7:08\n"), HasSubstr("rstringlap;"));
  EXPECT_THAT(jobFor("time,amount\n2024-05-06 10:00,-1200\n"), HasSubstr("int64amount;"));
}

TEST_F(New, WarnsOfAZoneThatItDoesNotApply) {
  const auto warningsFor = [&](const char* data) {
    return weir({"new", dir.write("data", data)}).err;
  };
  for (const char* data :
       {"Zone: America/New_York\ntime,n\n2024-05-06 22:30,1\n", "time,zone\n2024-05-06 22:30,PDT\n",
        "time,tz_cd\n2024-05-06 22:30,EDT\n", "Time (Eastern),n\n2024-05-06 22:30,1\n"}) {
    EXPECT_THAT(warningsFor(data), HasSubstr("--time-zone")) << data;
  }
  EXPECT_EQ(warningsFor("time,zone,offset\n2024-05-06 22:30,Harbour,7\n"), "");
  EXPECT_THAT(jobFor("Time (+05:30),n\n2024-05-06 22:30,1\n"), HasSubstr("timeZone:\"+05:30\";"));
}

TEST_F(New, ADurationOrAnIdIsNoTime) {
  EXPECT_THAT(
      jobFor("update_id,uptime_ms,wait_time,when\n1714978800,200000000000,100000001,2024-05-01\n"
             "1714978801,200000000001,100000002,2024-05-01\n"),
      testing::AllOf(HasSubstr("eventTimeAttribute=when,"),
                     HasSubstr("int64update_id,int64uptime_ms,")));
  EXPECT_THAT(jobFor("wait_time\n100000001\n900\n100000002\n"), HasSubstr("int64wait_time;"));
}

TEST_F(New, AFewOddValuesDoNotCostTheEventTime) {
  const std::string days = "day\n2024-05-01\n2024-05-02\nsoon\n2024-05-03\n2024-05-04\n";
  EXPECT_THAT(jobFor(days),
              testing::AllOf(HasSubstr("timestampday;"), HasSubstr("//Line4doesnotfit")));
  EXPECT_THAT(jobFor("ts\n0\n1714550460\n1714550520\n"),
              testing::AllOf(HasSubstr("timestampts;"), HasSubstr("//Line2doesnotfit")));
  EXPECT_THAT(jobFor("a,n\né,1\n\xE9,2\nü,3\n"), HasSubstr("//Line3doesnotfit"));
}

TEST_F(New, ReadsAColumnWithNoName) {
  EXPECT_THAT(jobFor(",n\n2024-05-01,1\n2024-05-02,2\n"), HasSubstr("timestampcolumn1,int64n;"));
  EXPECT_THAT(jobFor(",n\n0,1\n1,2\n"), HasSubstr("typeRow=int64n;"));
}

TEST_F(New, TellsTitlesAndSentencesFromATable) {
  EXPECT_THAT(jobFor("day,n\n2024-05-01\t,1\n2024-05-02\t,2,\n2024-05-03\t,3\n"),
              HasSubstr("timestampday,int64n;"));
  EXPECT_THAT(jobFor("Exported,2024-06-01 10:00\nsensor,time,n\na,2024-05-01 10:00,1\n"),
              HasSubstr("rstringsensor,"));
  EXPECT_THAT(
      jobFor("2024-05-01,paid at the corner shop,-1.5\n2024-05-02,rent of the flat for May,-2\n"),
      HasSubstr("float64column3;"));
}

TEST_F(New, SaysWhenAnotherColumnSettlesTheDecimalMark) {
  EXPECT_THAT(weir({"new", dir.write("data", "n;price\n1.250;12,50\n")}).err,
              HasSubstr("taken for thousands"));
  EXPECT_THAT(refusalOf("ids,volts\n\"1,2\",3.250\n"), ends(1, "--decimal-mark"));
  EXPECT_THAT(refusalOf("ids\tvolts\n1,2\t3.250\n"), ends(1, "--decimal-mark"));
  EXPECT_THAT(refusalOf("phone;volts\n612.345.678;3.250\n"), ends(1, "--decimal-mark"));
}

TEST_F(New, HeedsAZoneOrHalfDayBesideTheTime) {
  EXPECT_THAT(jobFor("\"Time, GMT-04:00\",n\n2024-05-06 22:30:00,1\n"),
              HasSubstr("timeZone:\"GMT-04:00\";"));
  EXPECT_THAT(jobFor("time,n,tz\n2024-05-06 22:30:00,1,Asia/Tokyo\n"),
              HasSubstr("timeZone:\"Asia/Tokyo\";"));
  EXPECT_THAT(jobFor("day,clock,half,zone\n2024-05-06,7:08,PM,+02:00\n"),
              HasSubstr(R"({"time":["day","clock","half","zone"]})"));
  EXPECT_THAT(weir({"new", dir.write("data", "time_est,n\n2024-05-06 22:30:00,1\n")}).err,
              HasSubstr("--time-zone"));
}

TEST_F(New, RecognisesLogsAndRowsWithinJson) {
  EXPECT_THAT(
      jobFor(R"log(::1 - - [06/May/2024:07:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "a (b; c)")log"),
      testing::AllOf(HasSubstr("LogSource"), HasSubstr("format:combined;"),
                     HasSubstr("eventTimeAttribute=time")));
  EXPECT_THAT(jobFor("May  6 07:00:00 db sshd[41]: hello\n", {"--year", "2024"}),
              HasSubstr("format:syslog;year:2024;"));
  EXPECT_THAT(jobFor("a 1\n", {"--pattern", R"((?<k>\w) (?<n>\d))"}),
              HasSubstr("rstringk,int64n;"));
  EXPECT_THAT(jobFor("[\n{\"a\": 1}\n]\n"), HasSubstr("typeRow=int64a;"));
  EXPECT_THAT(jobFor(R"({"links":[{"x":1}],"data":{"Records":[{"a":1},{"a":2}]}})"),
              testing::AllOf(HasSubstr("typeRow=int64a;"), HasSubstr("rows:\"data.Records\";")));
}

TEST_F(New, RefusesWhatIsNoTable) {
  EXPECT_THAT(refusalOf("\n \n"), ends(1, "no data"));
  EXPECT_THAT(refusalOf("<?xml version=\"1.0\"?>\n<a/>\n"), ends(1, "it is XML"));
  EXPECT_THAT(refusalOf("web | {\"n\":1}\nweb | {\"n\":2}\n"), ends(1, "JSON behind a prefix"));
  EXPECT_THAT(refusalOf("2024/05/01 10:00:00 [error] no file, client: a\n"
                        "2024/05/01 10:00:01 [error] no file, client: b\n"),
              ends(1, "--pattern"));
  EXPECT_THAT(refusalOf("time n\n1714550400 1\n1714550401 2\n"), ends(1, "--pattern"));
  EXPECT_THAT(refusalOf("a line of a log\n"), ends(1, "taken for its header"));
  EXPECT_THAT(refusalOf("PK\x03\x04 sheet"), ends(1, "save the sheet as CSV"));
  EXPECT_THAT(
      refusalOf(
          "2024-05-06 07:00:00,123 INFO it has begun\n2024-05-06 07:00:01,456 WARN disk is full\n"),
      ends(1, "--pattern"));
  EXPECT_THAT(refusalOf("time,n\n2024-05-06 07:00,1\n2024-05-06 07:01,1,a\n2024-05-06 "
                        "07:02,1,b\n2024-05-06 07:03,1,c\n"),
              ends(1, "from line 3 on"));
  EXPECT_THAT(refusalOf({"ELF header\0 and more text\n", 26}), ends(1, "is not text"));
  EXPECT_THAT(jobFor({"name,n\nx\0,1\n", 12}), HasSubstr("rstringname,int64n;"));
  EXPECT_THAT(weir({"new", "absent.csv"}), ends(1, "absent.csv"));
}

TEST_F(New, TheJobForASpreadsheetsExportRuns) {
  jobFor(
      "\xEF\xBB\xBFSales, March;;;\r\n"
      ";;;\r\n"
      "Date;Time;Shop name;Price (EUR)\r\n"
      "13/03/2024;10:00:05;a;1,5\r\n"
      "13/03/2024;10:00:05;b;1.000,25\r\n"
      "13/03/2024;10:00:05;a;2\r\n"
      "13/03/2024;10:30:00;a;4\r\n"
      "Total;;;1.007,75\r\n");
  const Result result = weir({"run", "job.spl"});
  EXPECT_THAT(result, prints("start,shopName,rows,meanPriceEur\n"
                             "2024-03-13T10:00:00Z,a,2,1.75\n"
                             "2024-03-13T10:00:00Z,b,1,1000.25\n"
                             "2024-03-13T10:30:00Z,a,1,4\n"));
  EXPECT_THAT(result.err, HasSubstr("1 skipped"));
}

TEST_F(New, TheJobForJsonLinesWithNoTimeRuns) {
  EXPECT_THAT(jobFor(R"({"user": {"city": "Oslo"}, "n": 1, "tags": ["a"], "mix": [{}], "x": NaN}
{"user": {"city": "Rome"}, "n": 2, "tags": [], "note": null}
{"user": {"city": "Oslo"}, "n": 4, "tags": [1], "note": "hi \ud83d"}
)"),
              HasSubstr("typeRow=rstringuserCity,int64n,list<rstring>tags,optional<rstring>mix,"
                        "optional<float64>x,"
                        "optional<rstring>note;"));
  EXPECT_THAT(weir({"run", "job.spl"}), prints("userCity,rows,meanN\nOslo,2,2.5\nRome,1,2\n"));
}

}  // namespace
}  // namespace weir::test
