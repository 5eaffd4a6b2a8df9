#include "exporters/x3d/outliner.hpp"

#include "exporters/x3d/additions.hpp"
#include "exporters/x3d/profile.hpp"
#include "exporters/x3d/stand_ins.hpp"
#include "nodes/standard.hpp"
#include "parsers/export_notes.hpp"

#include <fmt/core.h>

namespace x3flow::x3d {
namespace {

/// A PROTO's own fields follow those that every node has.
std::size_t commonFieldCount() {
  NodeType bare("");
  addCommonFields(bare);
  return bare.fields.size();
}

/// About as many as its text will take.
std::size_t bytesOf(const Body& body) {
  constexpr std::size_t perNode = 50;
  constexpr std::size_t perNumber = 8;
  std::size_t bytes = perNode * (body.nodes.size() + body.routes.size());
  for (const FieldValue& it : body.values) bytes += perNumber * it.value.size() * widthOf(it.value.type());
  return bytes;
}

/// How many roots come before it. One that was declared within a root goes before that, unless its defaults
/// may USE that root's nodes, and the root holds no instance that needs it sooner.
std::size_t positionOf(const Prototype& prototype, const Body& body) {
  const WrittenPrototype& written = prototype.written;
  if (written.body == nullptr || written.position >= body.roots.size()) return written.position;
  const NodeId first = body.roots[written.position];
  const NodeId end =
      written.position + 1 < body.roots.size() ? body.roots[written.position + 1] : NodeId::null;
  const std::vector<OuterUse>& uses = written.body->outerUses;
  const auto usesRoot = [&](const OuterUse& it) { return it.body == &body && it.node >= first; };
  const auto needsSooner = [&](const Expansion& it) {
    return it.node >= first && it.node < end && it.prototype != nullptr &&
           it.prototype->place.offset >= prototype.place.offset;
  };
  const bool waits = std::any_of(uses.begin(), uses.end(), usesRoot) &&
                     std::none_of(body.expansions.begin(), body.expansions.end(), needsSooner);
  return written.position + (waits ? 1 : 0);
}

class Outliner {
 public:
  Outliner(Conversion& conversion, Outline& outline) : conversion_(conversion), outline_(outline) {}

  void draw(const Document& document, std::uint32_t scope) {
    const Body& body = document.bodies.front();
    outline_.file = document.file;
    outline_.heading = document.heading;
    outline_.comments = document.comments;
    outline_.units = conversion_.unitsOf(document.file);
    // X3D 3.3 runs as VRML97 does, and is the first version to have UNIT.
    outline_.version =
        body.version < 30 || outline_.units != Units{} ? std::max(body.version, 33) : body.version;
    drawBody(body, outline_.scene, scope);
    outline_.scene.declarations.insert(outline_.scene.declarations.begin(), borrowed_.begin(),
                                       borrowed_.end());
  }

 private:
  /// One copy of a body.
  struct Frame {
    const Body& body;
    Block& block;
    /// In the running scene; `none` to write the body as it is.
    std::uint32_t scope;
    /// Null for the file's own.
    const NodeType* interface;
    /// By node. Null for a USE that means nothing here.
    std::vector<Item*> items;
    std::vector<const Prototype*> prototypes;
  };

  // Declarations.

  /// A stand-in, or a PROTO of another file, is declared at the top when it is first needed.
  Declaration* declared(const Prototype& prototype) {
    if (!declared_.contains(&prototype)) declare(prototype, borrowed_);
    return declared_.at(&prototype);
  }

  /// One of stand_ins.x3dv or resumption.x3dv.
  const Prototype& supplied(std::string_view name) {
    const Prototype& prototype = conversion_.suppliedPrototype(name);
    const bool isStandIn = standardNodes().find(name) != nullptr;
    if (isStandIn && !declared_.contains(&prototype))
      outline_.heading.metas.emplace_back(ExportNotes::standIn, name);
    return prototype;
  }

  Declaration& declare(const Prototype& prototype, std::vector<Declaration*>& list) {
    const WrittenPrototype& written = prototype.written;
    Declaration& declaration = drawDeclaration(prototype, written, none);
    if (prototype.isExternal) {
      declaration.urls = conversion_.urlsFor(written.urls, prototype.place, Target::file);
      const Document* library =
          prototype.body != nullptr ? conversion_.find(written.urls, prototype.place) : nullptr;
      if (library != nullptr && conversion_.needsConverting(*library)) {
        outline_.leaveOut(
            prototype.place,
            fmt::format(
                "the file of EXTERNPROTO {} is not converted, and only x3flow can play it; export it too",
                declaration.name));
      }
    }
    list.push_back(&declaration);
    declared_[&prototype] = &declaration;
    return declaration;
  }

  Declaration& drawDeclaration(const Prototype& prototype, const WrittenPrototype& written,
                               std::uint32_t scope) {
    Declaration& declaration = outline_.declarations.emplace_back(
        Declaration{.name = prototype.written.type->name, .place = prototype.place});
    const NodeType& type = *written.type;
    const std::vector<Item*> items = written.body != nullptr
                                         ? drawBody(*written.body, declaration.body, scope, &type)
                                         : std::vector<Item*>();
    for (const FieldInfo& field : List<FieldInfo>(type.fields).subspan(commonFields_))
      declaration.interface.push_back({field.name, field.initial, {}, field.access});
    for (const FieldValue& fallback : written.defaults)
      fill(declaration.interface[fallback.field - commonFields_], fallback, items,
           targetOf(type, fallback.field, written.body));
    return declaration;
  }

  /// Only a PROTO of its own can give an instance other values than its interface reaches.
  void specialise(Item& instance, const Prototype& prototype, NodeId node) {
    const SceneGraph& graph = conversion_.standing()->graph();
    const std::string what = "what has changed within " + graph.pathOf(node);
    const Body& body = *prototype.body;
    if (conversion_.unitsOf(body.nodes.at(0).place.file) != outline_.units)
      return outline_.leaveOut(instance.place, what + " is left out: the file of its PROTO has other units");
    if (!conversion_.hasRoomFor(bytesOf(body), instance.place, what)) return;
    Declaration* original = declared(prototype);
    Declaration& copy =
        drawDeclaration(prototype, {prototype.type, &body, prototype.defaults}, graph[node].contents);
    instance.declaration = &copy;
    original->copies.push_back(&copy);
  }

  // Bodies.

  std::vector<Item*> drawBody(const Body& body, Block& block, std::uint32_t scope,
                              const NodeType* interface = nullptr) {
    if (scope != none && conversion_.standing()->graph().scopes[scope].names->ofNode != body.names->ofNode)
      throw Error("a file of the scene has changed since it was loaded");
    Frame frame{body, block, scope, interface, {}, std::vector<const Prototype*>(body.nodes.size())};
    addItems(frame);
    for (const NodeId root : body.roots) {
      if (Item* item = frame.items[indexOf(root)]) block.roots.push_back(item);
    }
    for (const Prototype* prototype : body.prototypes)
      declare(*prototype, block.declarations).position = positionOf(*prototype, body);
    for (const auto& [node, prototype] : body.expansions) frame.prototypes[indexOf(node)] = prototype;
    for (std::uint32_t index = 0; index < body.nodes.size(); ++index) {
      if (!body.nodes[index].type->isPlaceholder) drawNode(frame, index);
    }
    for (const Import& import : body.imports) drawImport(frame, import);
    drawRoutes(frame);
    if (scope != none) resume(frame);
    for (const auto& [name, node] : body.names->exports)
      block.exports.emplace(name, frame.items[indexOf(node)]);
    return std::move(frame.items);
  }

  void addItems(Frame& frame) {
    const Body& body = frame.body;
    auto use = body.outerUses.begin();
    for (std::uint32_t index = 0; index < body.nodes.size(); ++index) {
      if (use != body.outerUses.end() && indexOf(use->placeholder) == index) {
        frame.items.push_back(outerItem(*use++));
        continue;
      }
      Item& item = outline_.add(frame.block, *body.nodes[index].type, body.nodes[index].place);
      item.name = body.names->ofNode[index];
      item.isShadowed = !item.name.empty() && indexOf(body.find(item.name)) != index;
      frame.items.push_back(&item);
    }
    itemsOf_[&body] = frame.items;
  }

  [[nodiscard]] Item* outerItem(const OuterUse& use) const {
    const auto outer = itemsOf_.find(use.body);
    return outer == itemsOf_.end() ? nullptr : outer->second[indexOf(use.node)];
  }

  void drawNode(Frame& frame, std::uint32_t index) {
    const Node& node = frame.body.nodes[index];
    const NodeType& type = *node.type;
    Item& item = *frame.items[index];
    const Prototype* prototype = frame.prototypes[index];
    if (prototype != nullptr || isOwnNode(type))
      item.declaration = declared(prototype != nullptr ? *prototype : supplied(type.name));
    if (frame.scope != none && prototype != nullptr &&
        conversion_.standing()->hasChangedWithin(running(frame, index)))
      specialise(item, *prototype, running(frame, index));
    if (type.isExtensible) {
      for (const FieldInfo& field : List<FieldInfo>(type.fields).subspan(standardFieldCount(type)))
        item.settings.push_back({field.name, field.initial, {}, field.access});
    }
    for (const FieldValue& written : frame.body.valuesOf(node))
      fill(settingOf(item, written.field), written, frame.items, targetIn(frame, index, written.field));
    drawLinks(frame, index);
    if (item.declaration == nullptr && type.name == "HAnimHumanoid" &&
        std::any_of(item.settings.begin(), item.settings.end(),
                    [](const Setting& it) { return it.field == "displacers"; }))
      outline_.leaveOut(item.place,
                        "a humanoid's own displacers are written, but X3D has no such field, so only x3flow "
                        "will read them");
  }

  void drawLinks(Frame& frame, std::uint32_t index) {
    Item& item = *frame.items[index];
    const List<IsStatement> connections = frame.body.connectionsOf(NodeId{index});
    const bool hasStandardFields = item.declaration == nullptr && !item.type->isExtensible;
    for (const IsStatement& connection : connections) {
      const FieldInfo& outer = frame.interface->fields[connection.outer];
      const Access access = item.type->fields[connection.inner.field].access;
      std::string inner = spelling(item, connection.inner.field, outer.access);
      // One name with two IS is undefined (4.4.4.3), but a field's input and output have names of their own.
      const auto isSameField = [&](const IsStatement& it) { return it.inner == connection.inner; };
      if (hasStandardFields && access == Access::inputOutput && !isAuthored(outer.access) &&
          std::count_if(connections.begin(), connections.end(), isSameField) > 1)
        inner = fmt::format(fmt::runtime(outer.access == Access::inputOnly ? "set_{}" : "{}_changed"), inner);
      item.links.push_back({std::move(inner), outer.name, isAuthored(outer.access) && isAuthored(access)});
    }
  }

  void drawImport(Frame& frame, const Import& import) {
    Item& item = *frame.items[indexOf(import.placeholder)];
    item.source = frame.items[indexOf(import.inlineNode)];
    item.source->isReferred = true;
    item.exportedName = import.exportedName;
    // XML spells a USE with its node's type.
    item.type = standardNodes().find("Group");
    const Node& source = frame.body.nodes[indexOf(import.inlineNode)];
    for (const FieldValue& it : frame.body.valuesOf(source)) {
      const Document* inner =
          it.field == source.type->indexOf("url") ? conversion_.find(it.value, it.place) : nullptr;
      if (inner == nullptr) continue;
      const Body& body = inner->bodies.front();
      const auto found = body.names->exports.find(import.exportedName);
      if (found == body.names->exports.end()) continue;
      const NodeType* type = standardNodes().find(body.nodes[indexOf(found->second)].type->name);
      if (type != nullptr && !isOwnNode(*type)) item.type = type;
    }
  }

  // Fan-in follows the order of the ROUTEs, so that is kept.
  void drawRoutes(Frame& frame) {
    const Body& body = frame.body;
    const auto itemOf = [&](NodeId node) { return frame.items[indexOf(node)]; };
    auto imported = body.importedRoutes.begin();
    for (std::size_t position = 0; position <= body.routes.size(); ++position) {
      for (; imported != body.importedRoutes.end() && imported->position == position; ++imported) {
        frame.block.routes.push_back({itemOf(imported->from.node), imported->from.field,
                                      itemOf(imported->to.node), imported->to.field, imported->place});
      }
      if (position == body.routes.size()) break;
      const Route& route = body.routes[position];
      Item* from = itemOf(route.from.node);
      Item* to = itemOf(route.to.node);
      frame.block.routes.push_back({from, spelling(*from, route.from.field, Access::outputOnly), to,
                                    spelling(*to, route.to.field, Access::inputOnly), route.place});
    }
  }

  // Fields.

  static std::size_t standardFieldCount(const NodeType& type) {
    return standardNodes().find(type.name)->fields.size();
  }

  /// The name by which the export knows a field, for the use that `access` stands for. An instance that runs
  /// natively, or as another file defines it, may have other fields than its declaration, or other names.
  std::string spelling(Item& item, FieldIndex field, Access access) const {
    const NodeType& type = *item.type;
    const FieldInfo& info = type.fields[field];
    if (item.declaration == nullptr) return std::string(nameInVersion(type, info.name, outline_.version));
    std::vector<Setting>& interface = item.declaration->interface;
    const auto fits = [&](const Setting& it) {
      return it.access == Access::inputOutput ||
             (isAuthored(access) ? isAuthored(*it.access) : it.access == access);
    };
    const std::size_t own = field - commonFields_;
    if (own < interface.size() && interface[own].field == info.name && fits(interface[own])) return info.name;
    const Setting* found = nullptr;
    for (const Setting& setting : interface) {
      if (type.findAny(setting.field) == field && (found == nullptr || fits(setting))) found = &setting;
    }
    if (found != nullptr) return found->field;
    if (info.name != "metadata") interface.push_back({info.name, info.initial, {}, info.access});
    return info.name;
  }

  /// A Script's own fields have theirs from the start.
  Setting& settingOf(Item& item, FieldIndex field) const {
    if (item.type->isExtensible && field >= standardFieldCount(*item.type))
      return item.settings[field - standardFieldCount(*item.type)];
    std::string name = spelling(item, field, Access::initializeOnly);
    const auto found = std::find_if(item.settings.begin(), item.settings.end(),
                                    [&](const Setting& it) { return it.field == name; });
    return found != item.settings.end() ? *found : item.settings.emplace_back(Setting{std::move(name)});
  }

  Target targetIn(const Frame& frame, std::uint32_t index, FieldIndex field) {
    const NodeType& type = *frame.body.nodes[index].type;
    if (type.fields[field].type != FieldType::MFString) return Target::nothing;
    const Prototype* prototype = frame.prototypes[index];
    const auto [known, isNew] = targets_.try_emplace({&type, field});
    if (isNew) known->second = targetOf(type, field, prototype != nullptr ? prototype->body : nullptr);
    return known->second;
  }

  void fill(Setting& setting, const FieldValue& given, List<Item*> items, Target target) {
    setting.value =
        target == Target::nothing ? given.value : conversion_.urlsFor(given.value, given.place, target);
    setting.nodes.clear();
    for (const NodeId node : setting.holdsNodes() ? given.value.view<NodeId>() : List<NodeId>()) {
      if (node != NodeId::null && items[indexOf(node)] != nullptr)
        setting.nodes.push_back(items[indexOf(node)]);
    }
  }

  // The running scene.

  [[nodiscard]] NodeId running(const Frame& frame, std::uint32_t index) const {
    return NodeId{conversion_.standing()->graph().scopes[frame.scope].firstNode + index};
  }

  /// The field's value no longer comes through IS.
  Setting& overridden(Item& item, FieldIndex field) const {
    Setting& setting = settingOf(item, field);
    std::erase_if(item.links, [&](const Link& it) { return it.givesValue && it.inner == setting.field; });
    return setting;
  }

  void resume(Frame& frame) {
    Additions additions(outline_, frame.block, [&](std::string_view name, Place place) -> Item& {
      const Prototype& prototype = supplied(name);
      Item& item = outline_.add(frame.block, *prototype.type, place);
      item.declaration = declared(prototype);
      return item;
    });
    for (std::size_t route = 0, count = frame.block.routes.size(); route < count; ++route) {
      if (const auto echo = conversion_.standing()->echoOn(frame.scope, frame.block.routes[route].place))
        additions.closeAtLoad(route, *echo);
    }
    for (std::uint32_t index = 0; index < frame.body.nodes.size(); ++index) {
      if (!frame.body.nodes[index].type->isPlaceholder) applyChanges(frame, index, additions);
    }
  }

  void applyChanges(Frame& frame, std::uint32_t index, Additions& additions) {
    const Standing& standing = *conversion_.standing();
    const NodeId node = running(frame, index);
    Item& item = *frame.items[index];
    if (const Standing::Changes* changes = standing.changesOf(node)) {
      for (const FieldIndex field : changes->detached) additions.detach(item, item.type->fields[field].name);
      for (const auto& [field, value] : changes->values) {
        const Value written = scalarOf(value.type()) == Scalar::Node
                                  ? localNodes(frame, {node, field}, value, item.place)
                                  : conversion_.inUnits({node, field}, value, outline_.units);
        fill(overridden(item, field), {field, item.place, written}, frame.items,
             targetIn(frame, index, field));
      }
      if (changes->heldFrame) {
        additions.holdFrame(settingOf(item, item.type->indexOf("behaviours")).nodes, *changes->heldFrame,
                            item.place);
      }
      if (changes->isBound) additions.sendAtLoad(true, item, "set_bind");
      if (changes->isInLastCycle) additions.sendAtLoad(false, item, "set_loop");
    }
    if (!isStandard(*item.type, "Inline") || !standing.hasChangedWithin(node)) return;
    if (const std::optional<Value> url = conversion_.urlOfContents(node, item.place))
      overridden(item, item.type->indexOf("url")).value = *url;
  }

  /// With the ids that the frame's body gives them.
  Value localNodes(Frame& frame, FieldRef field, const Value& value, Place place) {
    const SceneGraph& graph = conversion_.standing()->graph();
    std::vector<NodeId> nodes;
    for (const NodeId node : value.view<NodeId>()) {
      const std::vector<Import>& imports = frame.body.imports;
      const auto imported = std::find_if(imports.begin(), imports.end(), [&](const Import& it) {
        return graph.resolve(running(frame, indexOf(it.placeholder))) == node;
      });
      if (node == NodeId::null) continue;
      if (graph[node].scope == frame.scope) {
        nodes.push_back(NodeId{indexOf(node) - indexOf(running(frame, 0))});
      } else if (imported != imports.end()) {
        nodes.push_back(imported->placeholder);
      } else {
        outline_.leaveOut(place, fmt::format("{} is left out of {}: it belongs to another PROTO or file",
                                             graph.pathOf(node), graph.pathOf(field)));
      }
    }
    // An instance may now stand before the place of its PROTO.
    for (Declaration* declaration : frame.block.declarations) declaration->position = 0;
    return nodes.empty() ? Value(value.type()) : Value::of(List<NodeId>(nodes), value.type());
  }

  Conversion& conversion_;
  Outline& outline_;
  const std::size_t commonFields_ = commonFieldCount();
  /// These two hold the latest copy of each.
  std::unordered_map<const Prototype*, Declaration*> declared_;
  std::unordered_map<const Body*, std::vector<Item*>> itemsOf_;
  std::vector<Declaration*> borrowed_;
  std::map<std::pair<const NodeType*, FieldIndex>, Target> targets_;
};

}  // namespace

void drawOutline(Conversion& conversion, const Document& document, std::uint32_t scope, Outline& outline) {
  Outliner(conversion, outline).draw(document, scope);
}

}  // namespace x3flow::x3d
