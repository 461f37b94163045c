#include "kafka/producer.h"

namespace weir::kafka {
namespace {

KafkaProperties producerProperties(const std::string& transactionalId) {
  KafkaProperties fixed{{"enable.idempotence", "true"},
                        {"acks", "all"},
                        {"retries", "2147483647"},
                        {"max.in.flight", "5"},
                        {"delivery.report.only.error", "true"}};
  // A transaction has its own limit. Outside one, a message that timed out could not be sent again
  // without the risk of a duplicate.
  if (transactionalId.empty()) {
    fixed["message.timeout.ms"] = "0";
  } else {
    fixed["transactional.id"] = transactionalId;
  }
  return fixed;
}

}  // namespace

Producer::Producer(const Settings& settings, const std::string& transactionalId, const Owner& owner,
                   std::function<void(const Trouble&)> wait)
    // A key then has the partition that Java's client gives it.
    : client_(RD_KAFKA_PRODUCER, settings,
              {{"partitioner", "murmur2_random"}, {"topic.metadata.propagation.max.ms", "5000"}},
              producerProperties(transactionalId), owner),
      wait_(std::move(wait)) {}

void Producer::fail(const Trouble& trouble) {
  switch (trouble.code) {
    case RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE:
      throw DataError(trouble.text + ": raise message.max.bytes, here and in the topic");
    case RD_KAFKA_RESP_ERR_INVALID_RECORD:
    case RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP:
    case RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION:
    case RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION:
      throw DataError(trouble.text);
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT:
      throw UsageError(trouble.text);
    default:
      throw trouble;  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
}

void Producer::noteSilence() {
  try {
    client_.fail(RD_KAFKA_RESP_ERR__TIMED_OUT);
  } catch (const Trouble& trouble) {
    checkDelivery();
    wait_(trouble);
  }
}

void Producer::checkDelivery() {
  if (const std::optional<Trouble> trouble = client_.takeDeliveryError()) fail(*trouble);
}

void Producer::call(rd_kafka_error_t* (*function)(rd_kafka_t*, int)) {
  while (const Owned<rd_kafka_error_t, rd_kafka_error_destroy> error{
      function(client_.get(), callMilliseconds)}) {
    // A commit that has timed out may yet succeed, so it is the same call that goes on.
    if (rd_kafka_error_is_retriable(error.get()) == 0)
      fail({rd_kafka_error_code(error.get()),
            client_.settings().censor(rd_kafka_error_string(error.get()))});
    noteSilence();
  }
}

void Producer::connect() {
  const rd_kafka_metadata_t* answer = nullptr;
  while (rd_kafka_metadata(client_.get(), 0, nullptr, &answer, callMilliseconds) !=
         RD_KAFKA_RESP_ERR_NO_ERROR)
    noteSilence();
  rd_kafka_metadata_destroy(answer);
}

void Producer::initialize() { call(rd_kafka_init_transactions); }
void Producer::begin() {
  call([](rd_kafka_t* handle, int) { return rd_kafka_begin_transaction(handle); });
}
void Producer::commit() { call(rd_kafka_commit_transaction); }

void Producer::flush() {
  while (rd_kafka_flush(client_.get(), callMilliseconds) != RD_KAFKA_RESP_ERR_NO_ERROR)
    noteSilence();
  checkDelivery();
}

void Producer::send(const Record& record) {
  const auto data = [](const std::optional<std::string>& bytes) {
    return bytes ? const_cast<char*>(bytes->data()) : nullptr;
  };
  Owned<rd_kafka_headers_t, rd_kafka_headers_destroy> headers;
  if (!record.headers.empty()) headers.reset(rd_kafka_headers_new(record.headers.size()));
  for (const auto& [name, value] : record.headers)
    rd_kafka_header_add(headers.get(), name.data(), std::ssize(name), value.data(),
                        std::ssize(value));
  while (const Code code = rd_kafka_producev(
             client_.get(), RD_KAFKA_VTYPE_RKT, client_.topic(record.topic),
             RD_KAFKA_VTYPE_PARTITION, std::max(record.partition, RD_KAFKA_PARTITION_UA),
             RD_KAFKA_VTYPE_TIMESTAMP, record.timestamp, RD_KAFKA_VTYPE_MSGFLAGS,
             RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_KEY, data(record.key),
             record.key ? record.key->size() : 0, RD_KAFKA_VTYPE_VALUE, data(record.value),
             record.value ? record.value->size() : 0, RD_KAFKA_VTYPE_HEADERS, headers.get(),
             RD_KAFKA_VTYPE_END)) {
    if (code != RD_KAFKA_RESP_ERR__QUEUE_FULL) {
      client_.poll();
      checkDelivery();
      fail({code, "the topic " + record.topic + ": " + rd_kafka_err2str(code)});
    }
    flush();
  }
  // The message owns them now.
  static_cast<void>(headers.release());  // NOLINT(bugprone-unused-return-value)
}

}  // namespace weir::kafka
