#pragma once

#include <ctime>
#include <string>
#include <vector>

#include "weir/core/error.h"
#include "weir/core/time.h"
#include "weir/runtime/operator_model.h"

namespace weir::detail {

/// Clamped, since anyone can give a file a time that no `Timestamp` holds.
Timestamp fileTime(const timespec& time);

/// Throws `IoError` unless `path` exists, is no directory and may be read. Does not open it.
void checkReadable(const std::string& path);

/// Whether it has a wildcard, and is not a file's name as it stands.
bool isGlob(const std::string& pattern);

/// Whether a path or glob leads to no file, and the error that says so.
bool matchesNothing(const std::string& pattern);
IoError noMatchError(const std::string& pattern);

/// The files that a glob matches now, or those in a folder. Throws `IoError` if the folder that it
/// spells out is missing.
std::vector<std::string> matchFiles(const std::string& pattern);

/// For a source that follows one file.
AwaitedFiles awaitedFile(const std::string& path, bool mayBeOwn = false);

/// For a source that reads what `matchFiles` comes to find.
AwaitedFiles awaitedMatches(const std::string& pattern);

/// Whether the file is in that folder, or would be if it were created.
bool liesIn(const std::string& folder, const std::string& path);

/// `path` without the folders that `pattern` spells out, so that those may be moved.
std::string nameInGlob(const std::string& path, const std::string& pattern);

/// Whether it is a glob whose folder exists, and would match a file with that `nameInGlob`.
bool wouldMatch(const std::string& pattern, const std::string& name);

/// The absolute path, through no symbolic link, at which the file lies or would be created.
std::string placeOfFile(const std::string& path);

/// Whether another file can be made beside this one, and renamed to it. That is not so in a folder
/// that may not be written, for a file that is mounted by itself, or for a name of nearly the most
/// bytes.
bool canReplace(const std::string& place);

/// True for a device or a pipe. An inherited descriptor counts even if it leads to a file, which
/// the shell opens anew each run.
bool isStream(const std::string& path);

/// `path` if it is absolute or "-", or if `directory` is empty, and otherwise within that.
std::string pathWithin(const std::string& directory, const std::string& path);

/// The place in `directory` for a file of the same name.
std::string placeIn(const std::string& directory, const std::string& path);

/// Creates the folder that `path` lies in, if that alone is missing, and returns a note that says
/// so. Otherwise it returns nothing, and leaves any failure to whoever then uses the path.
std::string makeFolderOf(const std::string& path);

/// Replaces any file at `to`. Across file systems too, it appears there whole, and is durable there
/// before the original is removed.
void moveFile(const std::string& from, const std::string& to);

}  // namespace weir::detail
