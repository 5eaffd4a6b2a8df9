"""Writes a generated scene as XML, Classic X3D or VRML97."""

from collections.abc import Iterator
from pathlib import Path

from scene import Child, Is, Many, Node, Plain, Scene, Use


def xml_text(value: Plain) -> str:
    if isinstance(value, Many):
        return value.text
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return " ".join(f"{part:g}" for part in value)
    return str(value)


def classic_text(value: Plain) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    text = xml_text(value).replace("true", "TRUE").replace("false", "FALSE")
    return f"[ {text} ]" if isinstance(value, Many) else text


# Fields that XML fills without an explicit containerField, for the node types used here.
DEFAULT_CONTAINERS = frozenset(
    "children appearance material geometry coord normal texCoord displacers".split()
)


def xml_node(item: Child, container: str, scene: Scene) -> Iterator[str]:
    slot = "" if container in DEFAULT_CONTAINERS else f' containerField="{container}"'
    if isinstance(item, Use):
        yield f'<{item.type} USE="{item.name}"{slot}/>\n'
        return
    tag, attributes = item.type, (f' DEF="{item.name}"' if item.name else "") + slot
    is_instance = item.type in scene.protos
    if is_instance:
        tag, attributes = "ProtoInstance", f' name="{item.type}"{attributes}'
    links: list[str] = []
    inner: list[str] = []
    for name, value in item.fields.items():
        if isinstance(value, Is):
            links.append(f'<connect nodeField="{name}" protoField="{value.proto_field}"/>')
        elif isinstance(value, (Node, Use, list)):
            for child in value if isinstance(value, list) else [value]:
                inner.extend(xml_node(child, name, scene))
        elif is_instance:
            inner.append(f'<fieldValue name="{name}" value="{xml_text(value)}"/>\n')
        else:
            attributes += f' {name}="{xml_text(value)}"'
    if links:
        inner.insert(0, f"<IS>{''.join(links)}</IS>\n")
    if inner:
        yield from (f"<{tag}{attributes}>\n", *inner, f"</{tag}>\n")
    else:
        yield f"<{tag}{attributes}/>\n"


def xml_statements(scene: Scene) -> Iterator[str]:
    for name, proto in scene.protos.items():
        yield f'<ProtoDeclare name="{name}">\n<ProtoInterface>\n'
        for field_type, field_name, default in proto.interface:
            yield (
                f'<field accessType="inputOutput" type="{field_type}" name="{field_name}"'
                f' value="{xml_text(default)}"/>\n'
            )
        yield "</ProtoInterface>\n<ProtoBody>\n"
        yield from xml_statements(proto.body)
        yield "</ProtoBody>\n</ProtoDeclare>\n"
    for item in scene.nodes:
        yield from xml_node(item, "children", scene)
    for route in scene.routes:
        yield '<ROUTE fromNode="{}" fromField="{}" toNode="{}" toField="{}"/>\n'.format(*route)


def classic_node(item: Child) -> Iterator[str]:
    if isinstance(item, Use):
        yield f"USE {item.name}\n"
        return
    yield f"DEF {item.name} {item.type} {{\n" if item.name else f"{item.type} {{\n"
    for name, value in item.fields.items():
        if isinstance(value, Is):
            yield f"{name} IS {value.proto_field}\n"
        elif isinstance(value, (Node, Use)):
            yield f"{name} "
            yield from classic_node(value)
        elif not isinstance(value, list):
            yield f"{name} {classic_text(value)}\n"
        elif value:
            yield f"{name} [\n"
            for child in value:
                yield from classic_node(child)
            yield "]\n"
    yield "}\n"


def classic_statements(scene: Scene, access: str) -> Iterator[str]:
    for name, proto in scene.protos.items():
        yield f"PROTO {name} [\n"
        for field_type, field_name, default in proto.interface:
            yield f"{access} {field_type} {field_name} {classic_text(default)}\n"
        yield "] {\n"
        yield from classic_statements(proto.body, access)
        yield "}\n"
    for item in scene.nodes:
        yield from classic_node(item)
    for route in scene.routes:
        yield "ROUTE {}.{} TO {}.{}\n".format(*route)


def encode_x3d(scene: Scene) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<X3D profile="Immersive" version="4.0">\n<head>\n'
    for name, level in scene.components.items():
        yield f'<component name="{name}" level="{level}"/>\n'
    yield "</head>\n<Scene>\n"
    yield from xml_statements(scene)
    yield "</Scene>\n</X3D>\n"


def encode_x3dv(scene: Scene) -> Iterator[str]:
    yield "#X3D V4.0 utf8\nPROFILE Immersive\n"
    for name, level in scene.components.items():
        yield f"COMPONENT {name}:{level}\n"
    yield from classic_statements(scene, "inputOutput")


def encode_wrl(scene: Scene) -> Iterator[str]:
    yield "#VRML V2.0 utf8\n"
    yield from classic_statements(scene, "exposedField")


ENCODINGS = {"x3d": encode_x3d, "x3dv": encode_x3dv, "wrl": encode_wrl}


def write(scene: Scene, encoding: str, path: Path) -> None:
    """Any events go beside it, in a file of the same stem."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(ENCODINGS[encoding](scene))
    if scene.events:
        path.with_suffix(".events").write_text("\n".join(scene.events) + "\n")
