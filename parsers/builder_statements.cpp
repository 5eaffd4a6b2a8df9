// The heading, comments, PROTO, IS, ROUTE, IMPORT and EXPORT.
#include "engine/spelling.hpp"
#include "nodes/followers/original_dampers.hpp"
#include "nodes/hanim/older_names.hpp"
#include "nodes/standard.hpp"
#include "parsers/builder.hpp"
#include "parsers/routes.hpp"

#include <fmt/core.h>

#include <charconv>

namespace x3flow {
namespace {

// The standard is stricter (V4.8.2), but whatever can carry a value or an event does so in browsers.
bool canConnect(Access inner, Access outer) {
  return (isAuthored(inner) && isAuthored(outer)) || (receives(inner) && receives(outer)) ||
         (sends(inner) && sends(outer));
}

bool onlyGroups(const Body& body) {
  return body.routes.empty() && std::all_of(body.nodes.begin(), body.nodes.end(), [](const Node& it) {
           return isStandard(*it.type, "Transform") || isStandard(*it.type, "Group") ||
                  isStandard(*it.type, "WorldInfo");
         });
}

void runNatively(Prototype& prototype, std::shared_ptr<NodeType> native) {
  // Nodes among the defaults belong to the body.
  std::erase_if(prototype.defaults,
                [](const FieldValue& it) { return scalarOf(it.value.type()) == Scalar::Node; });
  for (FieldValue& fallback : prototype.defaults)
    fallback.field = native->findAny(prototype.type->fields[fallback.field].name).value();
  prototype.type = std::move(native);
  prototype.body = nullptr;
}

}  // namespace

void Builder::setUnit(std::string_view category, std::string_view name, double factor, std::size_t offset) {
  double* known = library_.units()[document_.file].factorOf(category);
  if (known == nullptr) {
    warn(Problem::illegalValue, offset, "a UNIT is for angle, length, mass or force, not " + quote(category));
  } else if (factor <= 0) {
    warn(Problem::illegalValue, offset, "a UNIT's factor must be above 0");
  } else {
    *known = factor;
    document_.heading.unitNames[std::string(category)] = name;
  }
}

void Builder::addComponent(std::string_view name, std::string_view level) {
  int& known = document_.heading.components[std::string(name)];
  std::from_chars(level.data(), level.data() + level.size(), known);
}

void Builder::addComment(std::string_view text, std::size_t offset) {
  document_.comments.push_back({placeOf(offset).offset, std::string(text)});
}

void Builder::addMeta(std::string_view name, std::string_view content) {
  if (!notes_.take(name, content)) document_.heading.metas.emplace_back(name, content);
}

void Builder::beginInterface(std::string_view name, std::size_t offset) {
  Prototype& prototype = document_.prototypes.emplace_back();
  prototype.name = name;
  prototype.type = std::make_shared<NodeType>(std::string(notes_.meant(name)));
  prototype.type->isPrototype = true;
  prototype.place = placeOf(offset);
  addCommonFields(*prototype.type);

  OpenScope& scope = scopes_.emplace_back();
  scope.body = &document_.bodies.emplace_back();
  scope.body->version = document_.bodies.front().version;
  scope.prototype = &prototype;
  scope.inInterface = true;
  open({NodeId::null, prototype.type.get(), prototype.type.get(), values_.size(), children_.size()});
}

void Builder::beginBody() {
  OpenScope& scope = scopes_.back();
  closeValues(scope.prototype->defaults);
  scope.inInterface = false;
}

void Builder::endProto() {
  Prototype& prototype = *scopes_.back().prototype;
  prototype.body = &body();
  prototype.written = {prototype.type, prototype.body, prototype.defaults};
  closeScope();
  if (notes_.isStandIn(prototype.name)) {
    document_.hasStandIns = true;
    return;
  }
  if (auto damper = prototype.body->hasScript ? nativeDamperFor(*prototype.type, true) : nullptr) {
    runNatively(prototype, std::move(damper));
  } else if (auto figure = nativeHAnimFor(*prototype.type, onlyGroups(*prototype.body))) {
    if (!prototype.body->routes.empty() && !prototype.body->hasScript) {
      library_.sources().warn(
          Problem::noBehaviour, prototype.place,
          fmt::format("PROTO {} runs as {}, so the ROUTEs in its body do not", prototype.name, figure->name));
    }
    runNatively(prototype, std::move(figure));
  }
  offer(prototype);
}

void Builder::endExternProto(Value urls) {
  Prototype& prototype = *scopes_.back().prototype;
  beginBody();
  closeScope();
  prototype.defaults.clear();
  prototype.isExternal = true;
  prototype.written = {.type = prototype.type, .urls = urls};
  prototype.urls = std::move(urls);
  offer(prototype);
}

void Builder::offer(Prototype& prototype) {
  scopes_.back().prototypes.insert_or_assign(prototype.name, &prototype);
  Body& declarer = *std::find_if(scopes_.rbegin(), scopes_.rend(), [](const OpenScope& it) {
                      return !it.inInterface;
                    })->body;
  declarer.prototypes.push_back(&prototype);
  prototype.written.position = declarer.roots.size();
  if (scopes_.size() > 1 || prototype.isExternal) return;
  document_.offered.emplace("", &prototype);
  document_.offered.emplace(prototype.written.type->name, &prototype);
}

void Builder::connect(std::string_view field, std::string_view interfaceField, std::size_t offset) {
  field = notes_.meant(field);
  interfaceField = notes_.meant(interfaceField);
  const auto reject = [&](Problem problem, const std::string& why) {
    warn(problem, offset, fmt::format("{} IS {}: {}", field, interfaceField, why));
  };
  const OpenScope& scope = scopes_.back();
  if (scope.prototype == nullptr || open_.back().id == NodeId::null) {
    return reject(Problem::unknownField, "this is not in the body of a PROTO");
  }
  const NodeType& outerType = *scope.prototype->type;
  const std::optional<FieldIndex> outer = outerType.findAny(interfaceField);
  const auto lacks = [&](const NodeType& type, std::string_view name) {
    reject(Problem::unknownField, fmt::format("{} has no field {}{}", type.name, quote(name),
                                              library_.sources().worthSuggesting() ? type.hint(name) : ""));
  };
  if (!outer) return lacks(outerType, interfaceField);
  const FieldInfo& outerInfo = outerType.fields[*outer];
  std::optional<FieldIndex> inner;
  if (outerInfo.access == Access::inputOnly) inner = openType().findInput(field);
  if (outerInfo.access == Access::outputOnly) inner = openType().findOutput(field);
  if (!inner) inner = openType().findAny(field);
  if (!inner) return lacks(openType(), field);

  const FieldInfo& innerInfo = openType().fields[*inner];
  if (innerInfo.type != outerInfo.type) {
    return reject(Problem::brokenRoute,
                  fmt::format("types differ ({} and {})", nameOf(innerInfo.type), nameOf(outerInfo.type)));
  }
  if (!canConnect(innerInfo.access, outerInfo.access) || innerInfo.derivation != nullptr ||
      outerInfo.derivation != nullptr) {
    return reject(Problem::brokenRoute, fmt::format("an {} field cannot be connected to an {} one",
                                                    nameOf(innerInfo.access), nameOf(outerInfo.access)));
  }
  body().connections.push_back({{open_.back().id, *inner}, *outer, placeOf(offset)});
}

// A reused name means the node that has it here. Its fields may not all be declared yet, so the rest waits.
void Builder::route(const RouteText& route) {
  const RouteText meant{route.fromNode, notes_.meant(route.fromField), route.toNode,
                        notes_.meant(route.toField), route.offset};
  scopes_.back().routes.push_back({meant, body().find(route.fromNode), body().find(route.toNode)});
}

void Builder::resolveRoute(const PendingRoute& route) {
  const RouteText& text = route.text;
  Body& current = body();
  // Browsers let a ROUTE come before its nodes.
  const NodeId from = route.from != NodeId::null ? route.from : current.find(text.fromNode);
  const NodeId to = route.to != NodeId::null ? route.to : current.find(text.toNode);
  const auto reject = [&] {
    current.rejectedRoutes.push_back({from, to, std::string(text.fromNode), std::string(text.fromField),
                                      std::string(text.toNode), std::string(text.toField),
                                      placeOf(text.offset)});
  };
  if (from == NodeId::null || to == NodeId::null) {
    reject();
    warn(Problem::brokenRoute, text.offset,
         fmt::format("ROUTE from {}.{} to {}.{}: {}", text.fromNode, text.fromField, text.toNode,
                     text.toField, whyNoNode(from == NodeId::null ? text.fromNode : text.toNode)));
  } else if (typeOf(from).isPlaceholder || typeOf(to).isPlaceholder) {
    current.importedRoutes.push_back({{from, std::string(text.fromNode), std::string(text.fromField)},
                                      {to, std::string(text.toNode), std::string(text.toField)},
                                      placeOf(text.offset),
                                      current.routes.size()});
  } else if (const auto made = makeRoute({from, &typeOf(from), text.fromNode, text.fromField},
                                         {to, &typeOf(to), text.toNode, text.toField}, placeOf(text.offset),
                                         library_.sources())) {
    current.routes.push_back(*made);
  } else {
    reject();
    document_.skipped.push_back(placeOf(text.offset).offset);
  }
}

void Builder::importNode(std::string_view inlineName, std::string_view exportedName, std::string_view as,
                         std::size_t offset) {
  const NodeId source = body().find(inlineName);
  if (source == NodeId::null || !isStandard(typeOf(source), "Inline")) {
    warn(Problem::unknownName, offset,
         fmt::format(
             "IMPORT {}.{}: {}", inlineName, exportedName,
             source == NodeId::null ? whyNoNode(inlineName) : std::string(inlineName) + " is no Inline"));
    return;
  }
  const NodeId placeholder = addNode(placeholderType(), as.empty() ? exportedName : as, offset);
  body().imports.push_back({placeholder, source, std::string(notes_.meant(exportedName))});
}

void Builder::exportNode(std::string_view name, std::string_view as, std::size_t offset) {
  if (const NodeId node = body().find(name); node != NodeId::null) {
    body().names->exports.insert_or_assign(std::string(notes_.meant(as.empty() ? name : as)), node);
  } else {
    scopes_.back().exports.push_back({name, as, offset});
  }
}

void Builder::closeScope() {
  for (const PendingRoute& route : scopes_.back().routes) resolveRoute(route);
  for (const auto& [name, as, offset] : std::exchange(scopes_.back().exports, {})) {
    exportNode(name, as, offset);
    if (body().find(name) == NodeId::null)
      warn(Problem::unknownName, offset, fmt::format("EXPORT {}: {}", name, whyNoNode(name)));
  }
  std::stable_sort(body().connections.begin(), body().connections.end(),
                   [](const IsStatement& a, const IsStatement& b) { return a.inner.node < b.inner.node; });
  for (const auto& [node, prototype] : body().expansions) {
    const bool leadsToInline =
        prototype == nullptr || (prototype->body != nullptr && prototype->body->passesToInline);
    body().passesToInline |= leadsToInline && !body().connectionsOf(node).empty();
  }
  notes_.restore(*body().names);
  scopes_.pop_back();
}

void Builder::finish() { closeScope(); }

}  // namespace x3flow
