// The C interface as the methods of weir.flink.Native.

#include <jni.h>

#include <array>
#include <cstdint>

#include "native/abi.h"

namespace {

/// The content of a Java array, for as long as it exists.
class Bytes {
 public:
  Bytes(JNIEnv* env, jbyteArray array)
      : env_(env), array_(array), data_(env->GetByteArrayElements(array, nullptr)) {}
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() { env_->ReleaseByteArrayElements(array_, data_, JNI_ABORT); }

  operator WeirBytes() const {
    if (data_ == nullptr) env_->FatalError("there is no memory left for a copy of an array");
    return {reinterpret_cast<const char*>(data_),
            static_cast<size_t>(env_->GetArrayLength(array_))};
  }

 private:
  JNIEnv* env_;
  jbyteArray array_;
  jbyte* data_;
};

/// The result's bytes. A failure is thrown by `Native.fail`.
jbyteArray answer(JNIEnv* env, jclass host, WeirResult result) {
  if (result.bytes.size > INT32_MAX) {
    env->ThrowNew(env->FindClass("java/lang/OutOfMemoryError"), "a key group has outgrown 2 GiB");
    weirFree(result);
    return nullptr;
  }
  const auto size = static_cast<jsize>(result.bytes.size);
  jbyteArray bytes = env->NewByteArray(size);
  if (bytes != nullptr) {
    env->SetByteArrayRegion(bytes, 0, size, reinterpret_cast<const jbyte*>(result.bytes.data));
    if (result.status != 0) {
      env->CallStaticVoidMethod(host, env->GetStaticMethodID(host, "fail", "(I[B)V"), result.status,
                                bytes);
    }
  }
  weirFree(result);
  return bytes;
}

WeirTask* taskAt(jlong address) {
  return reinterpret_cast<WeirTask*>(address);  // NOLINT(performance-no-int-to-ptr)
}

jint version(JNIEnv*, jclass) { return weirAbiVersion(); }

jbyteArray plan(JNIEnv* env, jclass host, jbyteArray values) {
  return answer(env, host, weirPlan(Bytes(env, values)));
}

jlong open(JNIEnv* env, jclass host, jbyteArray values, jint section, jboolean merges) {
  WeirTask* task = nullptr;
  answer(env, host, weirOpen(Bytes(env, values), section, merges, &task));
  return reinterpret_cast<jlong>(task);
}

void close(JNIEnv*, jclass, jlong task) { weirClose(taskAt(task)); }

void add(JNIEnv* env, jclass host, jlong task, jint instance, jbyteArray file, jbyteArray state) {
  answer(env, host, weirAdd(taskAt(task), instance, Bytes(env, file), Bytes(env, state)));
}

void limitDrift(JNIEnv* env, jclass host, jlong task, jlong nanoseconds) {
  answer(env, host, weirLimitDrift(taskAt(task), nanoseconds));
}

void push(JNIEnv* env, jclass host, jlong task, jbyteArray packet) {
  answer(env, host, weirPush(taskAt(task), Bytes(env, packet)));
}

void pushMessages(JNIEnv* env, jclass host, jlong task, jint instance, jbyteArray messages) {
  answer(env, host, weirPushMessages(taskAt(task), instance, Bytes(env, messages)));
}

void advance(JNIEnv* env, jclass host, jlong task, jlong watermark) {
  answer(env, host, weirAdvance(taskAt(task), watermark));
}

void end(JNIEnv* env, jclass host, jlong task, jint instance) {
  answer(env, host, weirEnd(taskAt(task), instance));
}

jbyteArray poll(JNIEnv* env, jclass host, jlong task, jboolean behind) {
  return answer(env, host, weirPoll(taskAt(task), behind));
}

jbyteArray save(JNIEnv* env, jclass host, jlong task, jint instance) {
  return answer(env, host, weirSave(taskAt(task), instance));
}

jbyteArray report(JNIEnv* env, jclass host, jlong task) {
  return answer(env, host, weirReport(taskAt(task)));
}

template <class Function>
JNINativeMethod method(const char* name, const char* signature, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

}  // namespace

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  const std::array methods{
      method("version", "()I", version),   method("plan", "([B)[B", plan),
      method("open", "([BIZ)J", open),     method("close", "(J)V", close),
      method("add", "(JI[B[B)V", add),     method("limitDrift", "(JJ)V", limitDrift),
      method("push", "(J[B)V", push),      method("pushMessages", "(JI[B)V", pushMessages),
      method("advance", "(JJ)V", advance), method("end", "(JI)V", end),
      method("poll", "(JZ)[B", poll),      method("save", "(JI)[B", save),
      method("report", "(J)[B", report)};
  JNIEnv* env = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10) != JNI_OK) return JNI_ERR;
  jclass host = env->FindClass("weir/flink/Native");
  if (host == nullptr || env->RegisterNatives(host, methods.data(), methods.size()) != JNI_OK)
    return JNI_ERR;
  return JNI_VERSION_10;
}
