// Finds a function by its name and its arguments.

#include <algorithm>
#include <utility>

#include "io/text/ascii.h"
#include "sql/functions/signature.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

std::string_view takeName(std::string_view& names) {
  const std::string_view name = names.substr(0, names == "||" ? 2 : names.find('|'));
  names.remove_prefix(std::min(name.size() + 1, names.size()));
  return name;
}

/// Whether it has a syntax of its own, and no call by name.
bool isOperator(std::string_view name) {
  constexpr std::string_view words[] = {"AND",  "CASE", "IN", "ITEM",
                                        "LIKE", "NOT",  "OR", "OVERLAPS"};
  return !isLetter(name.front()) || name.find(' ') != std::string_view::npos ||
         std::ranges::find(words, name) != std::end(words);
}

ExpressionPtr bindForm(const Function& function, Call& call) {
  std::string_view names = function.names;
  call.name = takeName(names);
  if (function.bind != nullptr) return function.bind(call);
  call.mayFail = function.mayFail;
  const bool hasLength = function.result == Type::VarChar || function.result == Type::VarBinary;
  return call.strict({function.result, hasLength ? Type::lengthMax : 0}, function.compute);
}

[[noreturn]] void refuseCount(const Call& call, std::span<const Function* const> forms) {
  std::vector<std::string> lists;
  for (const Function* const form : forms) {
    lists.push_back(form->parameters.empty() ? "no arguments"
                                             : '(' + std::string(form->parameters) + ')');
  }
  call.refuse("it takes " + listOf(lists));
}

/// It points at the argument, since the binder adds others that the script does not show.
[[noreturn]] void refuseArgument(const Call& call, std::span<const Mismatch> mismatches) {
  const std::size_t index = std::ranges::max(mismatches, {}, &Mismatch::index).index;
  std::vector<std::string> wanted;
  for (const Mismatch& mismatch : mismatches) {
    for (std::string_view words = mismatch.parameter; mismatch.index == index && !words.empty();) {
      const std::string word(takeName(words));
      if (std::ranges::count(wanted, word) == 0) wanted.push_back(word);
    }
  }
  const Type& type = call.type(index);
  const std::string name = call.name == "ITEM" ? "[]" : call.name;
  throw Mistake(call.spanOf(index),
                (isLetter(name.front()) ? name : quote(name)) + " takes " + listOf(wanted) +
                    " here, not " + type.text(),
                type.isNested() || call.name == "ITEM" ? "" : "use CAST to convert it");
}

}  // namespace

const FunctionCatalog& functionCatalog() {
  static const FunctionCatalog all = [] {
    FunctionCatalog found;
    for (const FunctionTable table :
         {arithmeticFunctions(), arrayFunctions(),     comparisonFunctions(),
          editingFunctions(),    encodingFunctions(),  jsonBuildingFunctions(),
          jsonQueryFunctions(),  letterFunctions(),    likeFunctions(),
          logicFunctions(),      mathFunctions(),      printfFunctions(),
          randomFunctions(),     regexFunctions(),     roundingFunctions(),
          slicingFunctions(),    structureFunctions(), timeFieldFunctions(),
          timeStepFunctions(),   timeTextFunctions(),  urlFunctions()}) {
      for (const Function& function : table)
        for (std::string_view names = function.names; !names.empty();)
          found[takeName(names)].push_back(&function);
    }
    return found;
  }();
  return all;
}

ExpressionPtr callFunction(std::string_view name, Expressions arguments, const CallSite& site) {
  const auto found = functionCatalog().find(name);
  if (found == functionCatalog().end())
    throw Mistake(site.span, "there is no function " + quote(name),
                  didYouMean(name, functionNames()));
  Call call(name, std::move(arguments), site);
  std::vector<Mismatch> mismatches;
  for (const Function* const form : found->second) {
    const std::optional<Mismatch> mismatch = applySignature(form->parameters, call);
    if (!mismatch) return bindForm(*form, call);
    if (!mismatch->parameter.empty()) mismatches.push_back(*mismatch);
  }
  if (mismatches.empty()) refuseCount(call, found->second);
  refuseArgument(call, mismatches);
}

ExpressionPtr callOwn(OwnFunction function, Expressions arguments, const CallSite& site) {
  Call call(function.name, std::move(arguments), site);
  const auto suits = [](const ExpressionPtr& argument, const Type& parameter) {
    return isAssignable(argument->type, parameter);
  };
  if (!std::ranges::equal(call.arguments, function.parameters, suits)) {
    std::string list;
    for (const Type& parameter : function.parameters)
      list += (list.empty() ? "" : ", ") + parameter.text();
    call.refuse(list.empty() ? "it takes no arguments" : "it takes (" + list + ')');
  }
  for (std::size_t i = 0; i < call.size(); ++i) call.convert(i, function.parameters[i]);
  call.mayFail = true;
  // With no arguments, it is of use only if it reads something else, such as a clock.
  call.isVolatile = call.size() == 0;
  return call.eager(function.result,
                    [compute = std::move(function.compute)](Arguments given, Value& result) {
                      try {
                        compute(given.all(), result);
                      } catch (const std::exception& error) {
                        throw Failure(error.what());
                      }
                    });
}

ExpressionPtr fieldOf(ExpressionPtr row, std::size_t index, const CallSite& site) {
  if (row->calls("ROW")) return row->arguments[index];
  const Type type = row->type.parts[index];
  const auto position = static_cast<std::int64_t>(index + 1);
  return Call("FIELD", {std::move(row), constantOf(Value::ofInteger(position), Type::Int)}, site)
      .strict(type, [index](Arguments given, Value& result) { result = given.items(0)[index]; });
}

std::vector<std::string> functionNames() {
  std::vector<std::string> names;
  for (const auto& [name, forms] : functionCatalog())
    if (!isOperator(name)) names.emplace_back(name);
  return names;
}

}  // namespace weir::sql
