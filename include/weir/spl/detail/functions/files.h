#pragma once

// spl.file. A handle is a number that names an open file, and `error` receives 0, -1 at the end of
// a file, or an `errno`.

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "weir/io/schema.h"
#include "weir/spl/detail/context.h"
#include "weir/spl/detail/functions/arguments.h"

namespace weir::spl::fn {

using Handle = std::uint64_t;

void mkdir(Context& cx, const std::string& path, std::uint32_t mode, std::int32_t& error);
std::string mktemp(Context& cx, const std::string& pattern);

void remove(Context& cx, const std::string& path, std::int32_t& error);
inline void remove(Context& cx, const Ustring& path, std::int32_t& error) {
  remove(cx, path.utf8, error);
}

Handle fopen(Context& cx, const std::string& path, const std::string& mode, std::int32_t& error);
inline Handle fopen(Context& cx, const Ustring& path, const Ustring& mode, std::int32_t& error) {
  return fopen(cx, path.utf8, mode.utf8, error);
}

std::int32_t fclose(Handle file, std::int32_t& error);
std::int32_t fflush(Handle file, std::int32_t& error);
std::int64_t ftell(Handle file, std::int32_t& error);
void fseek(Handle file, std::int64_t offset, std::int32_t whence, std::int32_t& error);
void rewind(Handle file);
bool feof(Handle file);
void clearerr(Handle file);

/// `Result` is `std::uint64_t` or `Instant`.
template <class Result>
void statPath(Context& cx, const std::string& path, const std::string& what, Result& result,
              std::int32_t& error);
template <class Result>
void statHandle(Handle file, const std::string& what, Result& result, std::int32_t& error);

template <Text S>
void fstat(Context& cx, const S& path, const S& what, auto& result, std::int32_t& error) {
  statPath(cx, bytesOf(path), bytesOf(what), result, error);
}

void fstat(Handle file, const Text auto& what, auto& result, std::int32_t& error) {
  statHandle(file, bytesOf(what), result, error);
}

void writeBytes(std::string_view bytes, Handle file, std::int32_t& error);
void writeText(const Schema& schema, const void* value, Handle file, std::int32_t& error);
void readText(const Schema& schema, void* value, Handle file, std::int32_t& error);
void writeBinary(const Schema& schema, const void* value, Handle file, std::int32_t& error);
void readBinary(const Schema& schema, void* value, Handle file, std::int32_t& error);

void fwriteString(const Text auto& text, Handle file, std::int32_t& error) {
  writeBytes(bytesOf(text), file, error);
}

inline void fwriteblob(const Blob& blob, Handle file, std::int32_t& error) {
  writeBytes(blob.bytes, file, error);
}

void fwrite(const std::vector<std::uint8_t>& bytes, Handle file, std::uint64_t offset,
            std::uint64_t count, std::int32_t& error);

template <class T>
void fwriteTxt(const T& value, Handle file, std::int32_t& error) {
  writeText(schemaOf<T>(), &value, file, error);
}

template <class T>
void freadTxt(T& value, Handle file, std::int32_t& error) {
  readText(schemaOf<T>(), &value, file, error);
}

template <class T>
void fwriteBin(const T& value, Handle file, std::int32_t& error) {
  writeBinary(schemaOf<T>(), &value, file, error);
}

template <class T>
void freadBin(T& value, Handle file, std::int32_t& error) {
  readBinary(schemaOf<T>(), &value, file, error);
}

std::string freadToken(Handle file, std::int32_t& error);
std::string freadLine(Handle file, std::int32_t& error);
std::uint64_t fread(std::vector<std::uint8_t>& bytes, Handle file, std::uint64_t count,
                    std::int32_t& error);
void freadfile(Blob& blob, Handle file, std::int32_t& error);

std::string strerror(std::int32_t error);

// NOLINTBEGIN(readability-identifier-naming): SPL's names
inline std::int32_t optSEEK_SET() { return SEEK_SET; }
inline std::int32_t optSEEK_CUR() { return SEEK_CUR; }
inline std::int32_t optSEEK_END() { return SEEK_END; }
// NOLINTEND(readability-identifier-naming)

inline bool isEOF(std::int32_t error) { return error == EOF; }
inline bool isEACCES(std::int32_t error) { return error == EACCES; }
inline bool isEAGAIN(std::int32_t error) { return error == EAGAIN; }
inline bool isEBADF(std::int32_t error) { return error == EBADF; }
inline bool isEFAULT(std::int32_t error) { return error == EFAULT; }
inline bool isEFBIG(std::int32_t error) { return error == EFBIG; }
inline bool isEINTR(std::int32_t error) { return error == EINTR; }
inline bool isEINVAL(std::int32_t error) { return error == EINVAL; }
inline bool isEIO(std::int32_t error) { return error == EIO; }
inline bool isEISDIR(std::int32_t error) { return error == EISDIR; }
inline bool isELOOP(std::int32_t error) { return error == ELOOP; }
inline bool isEMFILE(std::int32_t error) { return error == EMFILE; }
inline bool isENAMETOOLONG(std::int32_t error) { return error == ENAMETOOLONG; }
inline bool isENFILE(std::int32_t error) { return error == ENFILE; }
inline bool isENODEV(std::int32_t error) { return error == ENODEV; }
inline bool isENOENT(std::int32_t error) { return error == ENOENT; }
inline bool isENOMEM(std::int32_t error) { return error == ENOMEM; }
inline bool isENOSPC(std::int32_t error) { return error == ENOSPC; }
inline bool isENOTDIR(std::int32_t error) { return error == ENOTDIR; }
inline bool isENXIO(std::int32_t error) { return error == ENXIO; }
inline bool isEOVERFLOW(std::int32_t error) { return error == EOVERFLOW; }
inline bool isEPERM(std::int32_t error) { return error == EPERM; }
inline bool isEPIPE(std::int32_t error) { return error == EPIPE; }
inline bool isEROFS(std::int32_t error) { return error == EROFS; }
inline bool isESPIPE(std::int32_t error) { return error == ESPIPE; }
inline bool isETXTBSY(std::int32_t error) { return error == ETXTBSY; }
inline bool isEWOULDBLOCK(std::int32_t error) { return error == EWOULDBLOCK; }

}  // namespace weir::spl::fn
