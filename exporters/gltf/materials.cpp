#include "exporters/gltf/materials.hpp"

#include "parsers/text.hpp"

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

namespace x3flow::gltf {
namespace {

constexpr const char* unlitExtension = "KHR_materials_unlit";

glm::vec4 clamped(const glm::vec4& color) { return glm::clamp(color, 0.0F, 1.0F); }

}  // namespace

glm::vec4 toLinear(const glm::vec4& color) {
  return clamped(glm::convertSRGBToLinear(glm::dvec4(clamped(color))));
}

int Materials::of(NodeId shape, const Use& use) {
  NodeId appearance = recording_.child(shape, "appearance");
  if (!recording_.is(appearance, "Appearance")) appearance = NodeId::null;
  NodeId node = recording_.child(appearance, "material");
  if (node != NodeId::null &&
      (recording_.typeOf(node).isPrototype || recording_.typeOf(node).containerField != "material")) {
    recording_.warn(std::exchange(node, NodeId::null), "is left out: it is no material");
  }
  const bool isDressed = appearance != NodeId::null;
  const std::string mode = isDressed ? recording_.get<std::string>(appearance, "alphaMode") : "AUTO";
  const float cutoff =
      mode == "MASK" ? std::max(recording_.get<float>(appearance, "alphaCutoff"), 0.0F) : 0.5F;
  if (isDressed) nameLosses(appearance, node);

  const auto [entry, isNew] = made_.try_emplace({node, use, mode, cutoff});
  if (!isNew) return entry->second;
  tinygltf::Material material = make(node, use);
  if (mode == "OPAQUE" || mode == "MASK" || mode == "BLEND") material.alphaMode = mode;
  material.alphaCutoff = cutoff;
  return entry->second = append(document_.model.materials, std::move(material));
}

void Materials::nameLosses(NodeId appearance, NodeId material) {
  for (const NodeId holder : {appearance, material}) {
    if (holder == NodeId::null) continue;
    for (const FieldValue& written : recording_.graphOf(holder).valuesOf(holder)) {
      const std::string& field = recording_.typeOf(holder).fields[written.field].name;
      if (scalarOf(written.value.type()) != Scalar::Node || field == "material" || field == "metadata")
        continue;
      for (const NodeId node : written.value.view<NodeId>()) {
        if (node != NodeId::null)
          recording_.warn(node, field == "backMaterial" ? "is left out of back faces" : "is left out");
      }
    }
  }
  if (recording_.is(material, "TwoSidedMaterial") && recording_.get<bool>(material, "separateBackColor"))
    recording_.warn(material, "has its front colours on both sides: those of the back are left out");
}

tinygltf::Material Materials::make(NodeId node, const Use& use) {
  tinygltf::Material material;
  tinygltf::PbrMetallicRoughness& surface = material.pbrMetallicRoughness;
  material.doubleSided = !use.isSolid;
  surface.metallicFactor = 0;
  // X3D would leave a shape without any colour a white silhouette, as it would one whose texture is left out.
  const bool isUnlit =
      (node == NodeId::null && use.hasColors) || !use.isLit || recording_.is(node, "UnlitMaterial");
  if (isUnlit) {
    material.extensions[unlitExtension] = tinygltf::Value(tinygltf::Value::Object());
    document_.useExtension(unlitExtension);
  }
  if (use.isTranslucent) material.alphaMode = "BLEND";
  if (node == NodeId::null) return material;

  material.name = asUtf8(recording_.graphOf(node).nameOf(node));
  // A PhysicalMaterial is glTF's own, and linear already.
  const bool isPhysical = recording_.is(node, "PhysicalMaterial");
  const auto convert = isPhysical ? clamped : toLinear;
  const Curve opaque(glm::vec4(0));
  const Curve base = combine(use.hasColors ? Curve(glm::vec4(1))
                                           : recording_.curve(node, isUnlit      ? "emissiveColor"
                                                                    : isPhysical ? "baseColor"
                                                                                 : "diffuseColor"),
                             use.hasAlphas ? opaque : recording_.curve(node, "transparency"),
                             [&](const glm::vec4& color, const glm::vec4& transparency) {
                               return convert({glm::vec3(color), 1 - transparency.x});
                             });
  surface.baseColorFactor = animate(base, 4, "pbrMetallicRoughness/baseColorFactor");
  if (std::any_of(base.keys().begin(), base.keys().end(),
                  [](const Curve::Key& key) { return key.value.a < 1; }))
    material.alphaMode = "BLEND";
  if (isUnlit) return material;

  const Curve emissive =
      combine(recording_.curve(node, "emissiveColor"), opaque,
              [&](const glm::vec4& color, const glm::vec4& /*unused*/) { return convert(color); });
  material.emissiveFactor = animate(emissive, 3, "emissiveFactor");
  const auto share = [&](std::string_view field) {
    return std::clamp(recording_.get<float>(node, field), 0.0F, 1.0F);
  };
  if (isPhysical) {
    surface.metallicFactor = share("metallic");
    surface.roughnessFactor = share("roughness");
  } else if (recording_.get<Color>(node, "specularColor") != Color{}) {
    // A highlight as wide as Blinn's with the exponent 128 * shininess (17.2.2.5).
    surface.roughnessFactor = std::pow(2 / (128.0 * share("shininess") + 2), 0.25);
  }
  return material;
}

std::vector<double> Materials::animate(const Curve& curve, int width, std::string_view property) {
  const Document::Output output{width};
  if (curve.moves()) {
    document_.animateProperty(fmt::format("/materials/{}/{}", document_.model.materials.size(), property),
                              document_.addSampler(curve, output));
  }
  return output.of(curve.first());
}

}  // namespace x3flow::gltf
