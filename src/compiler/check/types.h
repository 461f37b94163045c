#pragma once

// From types as they are written to what they are.

#include <optional>
#include <string>

#include "compiler/check/scope.h"

namespace weir::compiler {

/// It may be void. After an error it is the type `Error`.
const Type* resolveResult(const syntax::TypeExpr& type, const Scope& scope);
const Type* resolveType(const syntax::TypeExpr& type, const Scope& scope);

/// The type that an expression such as `Trade` or `Sys.Kind` names, or null.
const Type* typeNamedBy(const syntax::Expr& expr, const Scope& scope);

/// One of `Sys`.
const Type* systemType(const std::string& name, const Scope& scope);

/// Reports a name that is no stream of the composite.
const Type* streamType(const syntax::Name& name, const Scope& scope);
const Type* inputType(const syntax::Port& port, const Scope& scope);

/// The nearest enum that has this enumerator, or null. With `composite`, among its static types.
const Type* enumWith(const std::string& enumerator, const Scope& scope);
const Type* enumWith(const std::string& enumerator, const Definition& composite,
                     const Scope& scope);

/// Builds a type, unless it would be too deep or large.
const Type* makeType(const Position& position, const Scope& scope, Type::Kind kind,
                     std::vector<const Type*> parts, std::vector<std::string> names = {},
                     std::uint32_t bound = 0);

}  // namespace weir::compiler
