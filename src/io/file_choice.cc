#include "io/file_choice.h"

#include <utility>

namespace weir::detail {
namespace {

thread_local const FileChoice* currentChoice = nullptr;

}  // namespace

FileChoice::FileChoice(Choose chooseFiles) : choose(std::move(chooseFiles)) {
  currentChoice = this;
}

FileChoice::~FileChoice() { currentChoice = nullptr; }

const FileChoice* FileChoice::current() { return currentChoice; }

}  // namespace weir::detail
