#include "kafka/producer.h"

#include <array>

#include "kafka/topics.h"

namespace weir::kafka {
namespace {

using Failure = Owned<rd_kafka_error_t, rd_kafka_error_destroy>;

KafkaProperties producerProperties(const std::string& transactionalId, std::int64_t batchBytes) {
  KafkaProperties fixed{{"enable.idempotence", "true"},
                        {"acks", "all"},
                        {"batch.size", std::to_string(batchBytes)},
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

bool isTooLarge(Code code) {
  return code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE ||
         code == RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE;
}

Producer::Producer(const Settings& settings, const std::string& transactionalId,
                   std::int64_t batchBytes, OperatorContext& owner,
                   std::function<void(const Trouble&)> wait)
    // A key then has the partition that Java's client gives it.
    : client_(RD_KAFKA_PRODUCER, settings,
              {{"partitioner", "murmur2_random"},
               {"topic.metadata.propagation.max.ms", std::to_string(topicPropagation.count())}},
              producerProperties(transactionalId, batchBytes), owner),
      wait_(std::move(wait)) {}

Producer::~Producer() {
  // If this fails, the next producer of the id settles the transaction, or else it expires.
  if (inTransaction_)
    rd_kafka_error_destroy(rd_kafka_abort_transaction(client_.get(), callMilliseconds));
}

void Producer::fail(const rd_kafka_error_t& error) const {
  Trouble trouble{rd_kafka_error_code(&error),
                  client_.settings().censor(rd_kafka_error_string(&error))};
  // A transaction's error does not say which of its topics is meant.
  if (trouble.code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
    trouble.text += "; it needs the right to write to each of these topics:";
    for (const std::string& topic : topics_) trouble.text += ' ' + topic;
  }
  fail(trouble);
}

void Producer::fail(const Trouble& trouble) {
  switch (trouble.code) {
    case RD_KAFKA_RESP_ERR_INVALID_RECORD:
    case RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP:
    case RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION:
    case RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION:
      throw DataError(trouble.text);
    case RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT:
      throw UsageError(trouble.text);
    default:
      throwTrouble(trouble);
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
  if (!client_.hasPurged()) return;
  checkState();
  fail({RD_KAFKA_RESP_ERR__PURGE_QUEUE, "its client has dropped messages"});
}

void Producer::checkState() {
  std::array<char, 512> why{};
  if (const Code code = rd_kafka_fatal_error(client_.get(), why.data(), why.size()))
    fail({code, client_.settings().censor(why.data())});
  if (!inTransaction_) return;
  // Within a transaction this call changes nothing, and its error is the transaction's own.
  const Failure error(rd_kafka_begin_transaction(client_.get()));
  if (error && rd_kafka_error_txn_requires_abort(error.get()) != 0) fail(*error);
}

void Producer::call(rd_kafka_error_t* (*function)(rd_kafka_t*, int)) {
  while (const Failure error{function(client_.get(), callMilliseconds)}) {
    // A commit that has timed out may yet succeed, so it is the same call that goes on.
    if (rd_kafka_error_is_retriable(error.get()) == 0) fail(*error);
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

std::optional<std::int64_t> Producer::batchLimitOf(const std::string& topic) {
  constexpr int pauseMilliseconds = 50;
  for (int pausesLeft = callMilliseconds / pauseMilliseconds;;) {
    try {
      // A broker that makes topics for producers does so at this call, and takes a moment.
      client_.partitionCount(topic);
      return numberIn(topicSettingsOf(client_, topic), "max.message.bytes");
    } catch (const Trouble& trouble) {
      if (isUnanswered(trouble.code)) {
        wait_(trouble);
      } else if (pausesLeft-- == 0) {
        return std::nullopt;
      }
      client_.poll(pauseMilliseconds);
    }
  }
}

void Producer::initialize() { call(rd_kafka_init_transactions); }

void Producer::begin() {
  call([](rd_kafka_t* handle, int) { return rd_kafka_begin_transaction(handle); });
  inTransaction_ = true;
}

void Producer::commit() {
  call(rd_kafka_commit_transaction);
  inTransaction_ = false;
}

void Producer::flush() {
  while (rd_kafka_flush(client_.get(), callMilliseconds) != RD_KAFKA_RESP_ERR_NO_ERROR)
    noteSilence();
  checkDelivery();
}

void Producer::send(const Record& record) {
  const auto data = [](const std::optional<std::string>& bytes) {
    return bytes ? const_cast<char*>(bytes->data()) : nullptr;
  };
  topics_.insert(record.topic);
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
      checkState();
      fail({code, "the topic " + record.topic + ": " + rd_kafka_err2str(code)});
    }
    flush();
  }
  // The message owns them now.
  static_cast<void>(headers.release());  // NOLINT(bugprone-unused-return-value)
  if (client_.hasWrongTimestamp())
    throw DataError(std::string("librdkafka ") + rd_kafka_version_str() +
                    " cannot publish the timestamp 0");
}

}  // namespace weir::kafka
