#include "exporters/x3d/profile.hpp"

#include <boost/algorithm/string/split.hpp>

namespace x3flow::x3d {
namespace {

struct Level {
  std::string_view component;
  int level;
  std::string_view nodes;
};

/// The nodes that the Immersive profile lacks. That is the one that most browsers have, and holds all of
/// VRML97.
constexpr std::array<Level, 47> beyondImmersive{{
    {"CADGeometry", 1, "IndexedQuadSet QuadSet"},
    {"CADGeometry", 2, "CADAssembly CADFace CADLayer CADPart"},
    {"CubeMapTexturing", 1, "ComposedCubeMapTexture"},
    {"CubeMapTexturing", 2, "ImageCubeMapTexture"},
    {"CubeMapTexturing", 3, "GeneratedCubeMapTexture"},
    {"DIS", 1, "EspduTransform ReceiverPdu SignalPdu TransmitterPdu"},
    {"DIS", 2, "DISEntityManager DISEntityTypeMapping"},
    {"EnvironmentalEffects", 3, "TextureBackground"},
    {"EnvironmentalEffects", 4, "FogCoordinate LocalFog"},
    {"EnvironmentalSensor", 3, "TransformSensor"},
    {"Followers", 1,
     "ColorChaser ColorDamper CoordinateChaser CoordinateDamper OrientationChaser OrientationDamper "
     "PositionChaser PositionChaser2D PositionDamper PositionDamper2D ScalarChaser ScalarDamper "
     "TexCoordChaser2D TexCoordDamper2D"},
    {"Geometry2D", 2, "Arc2D ArcClose2D Circle2D Disk2D"},
    {"Geospatial", 1,
     "GeoCoordinate GeoElevationGrid GeoLocation GeoLOD GeoMetadata GeoOrigin GeoPositionInterpolator "
     "GeoTouchSensor GeoViewpoint"},
    {"Geospatial", 2, "GeoProximitySensor GeoTransform"},
    {"Grouping", 3, "StaticGroup"},
    {"HAnim", 1, "HAnimDisplacer HAnimHumanoid HAnimJoint HAnimSegment HAnimSite"},
    {"HAnim", 2, "HAnimMotion"},
    {"Interpolation", 3, "CoordinateInterpolator2D PositionInterpolator2D"},
    {"Interpolation", 4,
     "EaseInEaseOut SplinePositionInterpolator SplinePositionInterpolator2D SplineScalarInterpolator"},
    {"Interpolation", 5, "SquadOrientationInterpolator"},
    {"Layering", 1, "Layer LayerSet Viewport"},
    {"Layout", 1, "Layout LayoutGroup LayoutLayer"},
    {"Layout", 2, "ScreenFontStyle ScreenGroup"},
    {"NURBS", 1,
     "NurbsCurve NurbsOrientationInterpolator NurbsPatchSurface NurbsPositionInterpolator "
     "NurbsSurfaceInterpolator NurbsTextureCoordinate"},
    {"NURBS", 2, "NurbsSet"},
    {"NURBS", 3, "ContourPolyline2D NurbsCurve2D NurbsSweptSurface NurbsSwungSurface"},
    {"NURBS", 4, "Contour2D NurbsTrimmedSurface"},
    {"Navigation", 3, "OrthoViewpoint ViewpointGroup"},
    {"ParticleSystems", 1,
     "ConeEmitter ExplosionEmitter ForcePhysicsModel PointEmitter PolylineEmitter WindPhysicsModel"},
    {"ParticleSystems", 2, "BoundedPhysicsModel ParticleSystem SurfaceEmitter VolumeEmitter"},
    {"Picking", 1, "LinePickSensor PickableGroup PointPickSensor"},
    {"Picking", 2, "PrimitivePickSensor"},
    {"Picking", 3, "VolumePickSensor"},
    {"Rendering", 5, "ClipPlane"},
    {"RigidBodyPhysics", 1,
     "CollidableOffset CollidableShape CollisionCollection CollisionSensor CollisionSpace"},
    {"RigidBodyPhysics", 2,
     "BallJoint Contact DoubleAxisHingeJoint MotorJoint RigidBody RigidBodyCollection "
     "SingleAxisHingeJoint SliderJoint UniversalJoint"},
    {"Shaders", 1,
     "ComposedShader FloatVertexAttribute Matrix3VertexAttribute Matrix4VertexAttribute "
     "PackagedShader ProgramShader ShaderPart ShaderProgram"},
    {"Shape", 3, "FillProperties"},
    {"Shape", 4, "TwoSidedMaterial"},
    {"Shape", 5, "AcousticProperties PointProperties"},
    {"Sound", 2,
     "Analyser AudioDestination BiquadFilter BufferAudioSource ChannelMerger ChannelSelector "
     "ChannelSplitter Convolver Delay DynamicsCompressor Gain ListenerPointSource MicrophoneSource "
     "OscillatorSource PeriodicWave SpatialSound StreamAudioDestination StreamAudioSource WaveShaper"},
    {"TextureProjection", 2, "TextureProjector TextureProjectorParallel"},
    {"Texturing3D", 1,
     "ComposedTexture3D PixelTexture3D TextureCoordinate3D TextureCoordinate4D TextureTransform3D "
     "TextureTransformMatrix3D"},
    {"Texturing3D", 2, "ImageTexture3D"},
    {"VolumeRendering", 1, "OpacityMapVolumeStyle VolumeData"},
    {"VolumeRendering", 2,
     "BoundaryEnhancementVolumeStyle EdgeEnhancementVolumeStyle IsoSurfaceVolumeData "
     "ProjectionVolumeStyle SegmentedVolumeData SilhouetteEnhancementVolumeStyle "
     "ToneMappedVolumeStyle"},
    {"VolumeRendering", 3, "BlendedVolumeStyle CartoonVolumeStyle ComposedVolumeStyle ShadedVolumeStyle"},
}};

struct OlderName {
  std::string_view type, field, name;
};

constexpr std::array<OlderName, 12> namesBefore40{{
    {"ComposedCubeMapTexture", "backTexture", "back"},
    {"ComposedCubeMapTexture", "bottomTexture", "bottom"},
    {"ComposedCubeMapTexture", "frontTexture", "front"},
    {"ComposedCubeMapTexture", "leftTexture", "left"},
    {"ComposedCubeMapTexture", "rightTexture", "right"},
    {"ComposedCubeMapTexture", "topTexture", "top"},
    {"DISEntityManager", "children", "mapping"},
    {"Layer", "pickable", "isPickable"},
    {"LayoutLayer", "pickable", "isPickable"},
    {"LoadSensor", "children", "watchList"},
    {"ParticleSystem", "color", "colorRamp"},
    {"ParticleSystem", "texCoord", "texCoordRamp"},
}};

}  // namespace

TypeNames inlinedTypes(const SceneGraph& graph) {
  TypeNames types;
  for (const Node& node : graph.nodes) {
    if (node.place.file != 0 && !node.type->isPrototype) types.insert(node.type->name);
  }
  return types;
}

void settleProfile(Outline& outline, TypeNames used) {
  Heading& heading = outline.heading;
  const std::map<std::string, int> declared = std::exchange(heading.components, {});
  const bool isFull = heading.profile == "Full";
  if (!isFull) heading.profile = "Immersive";
  const auto require = [&](std::string_view component, int level) {
    const bool isHAnim = component == "HAnim" || component == "H-Anim";
    int& known = heading.components[std::string(!isHAnim               ? component
                                                : outline.version < 40 ? "H-Anim"
                                                                       : "HAnim")];
    known = std::max(known, level);
  };
  // A Script may make nodes that need them.
  for (const auto& [component, level] : declared) {
    if (level > 0 && !component.empty() && component.find_first_of(" \t\r\n\"#,.:[]{}") == std::string::npos)
      require(component, level);
  }
  if (isFull) return;

  for (const Item& item : outline.items) {
    if (item.declaration == nullptr && item.source == nullptr) used.insert(item.type->name);
  }
  std::vector<std::string> names;
  for (const auto& [component, level, nodes] : beyondImmersive) {
    boost::split(names, nodes, [](char c) { return c == ' '; });
    if (std::any_of(names.begin(), names.end(), [&](const std::string& it) { return used.contains(it); }))
      require(component, level);
  }
  if (outline.version < 40 && used.contains("CoordinateDouble")) require("NURBS", 1);
}

std::string_view nameInVersion(const NodeType& type, std::string_view field, int version) {
  const auto* older = std::find_if(namesBefore40.begin(), namesBefore40.end(), [&](const OlderName& it) {
    return it.type == type.name && it.field == field;
  });
  return version < 40 && older != namesBefore40.end() ? older->name : field;
}

}  // namespace x3flow::x3d
