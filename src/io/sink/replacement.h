#pragma once

// Ways to change what a file holds that keep its owner, its permissions and its other names. They
// rename where that loses nothing, and copy otherwise. Every failure is an `IoError`.

#include <cstdint>
#include <string>

namespace weir::detail {

/// Makes an empty file that is to take the place of `target`. If that exists, the new file is for
/// its owner alone until `makeLike`.
void createSuccessor(const std::string& path, const std::string& target);

/// Gives `path` the owner, group and permissions of `target`, if that exists. False if it cannot,
/// or if `target` has hard links: to rename `path` to it would then change more than its content.
bool makeLike(const std::string& path, const std::string& target);

/// Does nothing to a file that has no more than `bytes`.
void cutBack(const std::string& path, std::uint64_t bytes);

/// Appends to `to` what `from` holds from `offset` on.
void appendContent(const std::string& from, const std::string& to, std::uint64_t offset = 0);

/// Leaves `target` empty, and what it held in `aside`, which appears whole. If it `isOpen`, it
/// stays the file that its writers have.
void takeContent(const std::string& target, const std::string& aside, bool isOpen = false);

/// Gives `target` the content of `from`, which is then gone.
void replaceContent(const std::string& from, const std::string& target);

}  // namespace weir::detail
