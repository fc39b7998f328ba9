//! MTL materials, as exporters write them.

use glam::{Vec2, Vec3, Vec4};
use image::ImageFormat;
use pluvia_assets::{Material, Scene, TextureSlot, Wrap};

use super::gltf_materials::{texels, texture};
use super::obj::load_files;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const GREY: [u8; 4] = [102, 102, 102, 255];

/// Two triangles side by side, over the left and the right half of an image, with a material of these statements.
fn load(header: &str, statements: &str, name: &str, row: &[[u8; 4]]) -> Scene {
    let model = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nvt 0 0\nvt 0.5 0\nvt 0.5 1\nvt 1 0\n\
                 usemtl a\nf 1/1 2/2 3/3\nf 2/2 4/4 3/3\n";
    let (library, image) =
        (format!("{header}\nnewmtl a\n{statements}\n"), texels(row, ImageFormat::from_path(name).unwrap()));
    load_files(&[("a.obj", model.as_bytes()), ("a.mtl", library.as_bytes()), (name, &image)]).unwrap()
}

fn mapped(statements: &str, row: &[[u8; 4]]) -> Scene {
    let scene = load("", statements, "a.png", row);
    assert!(scene.warnings.is_empty(), "{statements}: {:?}", scene.warnings);
    scene
}

fn material(statements: &str) -> Material {
    mapped(statements, &[WHITE]).materials.remove(0)
}

#[test]
fn colours_and_opacity_take_every_form() {
    for (statements, expected) in [
        ("Kd 0.5\nKa 1\nKs 1", [0.5, 0.5, 0.5, 1.0]),
        ("\tkd\t0.1  0.2 0.3 1 # tabs", [0.1, 0.2, 0.3, 1.0]),
        ("Kd xyz 0.4124 0.2126 0.0193", [1.0, 0.0, 0.0, 1.0]),
        ("Kd 0 0 0\nmap_Kd a.png", [1.0; 4]),
        ("Kd 0\nmap_Kd \nmap_d .\nbump -bm 1\nmap_Ks C:\\maps\\\nd 0.5", [0.0, 0.0, 0.0, 0.5]),
        ("Tr 0.75", [1.0, 1.0, 1.0, 0.25]),
        ("d 1\nTr 1", [1.0; 4]),
        ("d -halo 0.5", [1.0, 1.0, 1.0, 0.5]),
        ("d 0\nmap_d a.png", [1.0; 4]),
        ("illum 4\nTf 0.25 0.25 0.25", [1.0, 1.0, 1.0, 0.25]),
        ("illum 4\nTf 1 1 1", [1.0; 4]),
    ] {
        let found = material(statements);
        assert!(found.base_colour.abs_diff_eq(expected.into(), 1e-3), "{statements}: {}", found.base_colour);
        assert_eq!((found.blended, found.double_sided), (expected[3] < 1.0, true), "{statements}");
    }
    assert_eq!(material("Ke 0 0 0\nmap_Ke a.png").emissive, Vec3::ONE);
    assert_eq!(["illum 0", "illum 1"].map(|model| material(model).unlit), [true, false]);
    assert_eq!(["Ns 30", "Ns 30\nillum 1", "Ns 30\nPr 0.25"].map(|given| material(given).roughness), [0.5, 1.0, 0.25]);
}

#[test]
fn a_bad_statement_spoils_only_itself() {
    let scene = load("", "Ke spectral glow.rfl\nNs high\nKd 1 0 0", "a.png", &[WHITE]);
    assert_eq!(scene.materials[0].base_colour, Vec4::new(1.0, 0.0, 0.0, 1.0));
    assert!(matches!(&scene.warnings[..], [a, b] if a.contains("line 3 of a.mtl") && b.contains("\"high\"")));
}

#[test]
fn an_image_is_found_whatever_its_format_its_path_and_its_options() {
    for (statement, name) in [
        ("old wood.tga", "old wood.tga"),
        ("-blendu off -t 1 -texres 64 -mm 0 1 -s 1 1 old - 2.bmp -cc on # tiles", "old - 2.bmp"),
        ("\"old wood.tif\"", "old wood.tif"),
        ("/home/artist/maps/wood.png", "wood.png"),
        ("-o 0 0 0 1.png", "1.png"),
    ] {
        let scene = load("", &format!("map_Kd {statement}"), name, &[GREY, WHITE]);
        assert_eq!(texture(&scene, TextureSlot::BaseColour), [GREY, WHITE], "{statement}: {:?}", scene.warnings);
    }
}

#[test]
fn an_image_that_is_not_decoded_is_still_among_the_files() {
    let scene = mapped("map_Ks a.png\ndisp lost.png", &[WHITE]);
    let names: Vec<_> = scene.files.iter().map(|file| file.file_name().unwrap()).collect();
    assert_eq!((scene.textures.len(), names), (0, ["a.obj", "a.mtl", "a.png", "lost.png"].map(AsRef::as_ref).into()));
}

#[test]
fn each_map_has_its_own_scale_offset_and_levels() {
    let scene = mapped("map_Kd -s 2 3 1 -o 0.25 0.5 -mm 1 -1 a.png\nnorm -clamp on a.png", &[BLACK, WHITE]);
    let [colour, normals] =
        [TextureSlot::BaseColour, TextureSlot::Normal].map(|slot| scene.materials[0].texture(slot).unwrap().1);
    let top = |set| scene.models[0].primitives[0].uv_set(set)[2];
    assert_eq!([top(colour.uv_set), top(normals.uv_set)], [Vec2::new(1.25, -2.5), Vec2::new(0.5, 0.0)]);
    assert_eq!([colour.wrap, normals.wrap], [[Wrap::Repeat; 2], [Wrap::Clamp; 2]]);
    assert_eq!(texture(&scene, TextureSlot::BaseColour), [WHITE, BLACK]);
}

#[test]
fn rain_passes_through_the_holes_of_an_opacity_map_but_not_through_glass() {
    let passes = |statements: &str, row: [[u8; 4]; 2]| {
        let scene = mapped(statements, &row.map(|texel| [texel; 4]).concat());
        let open = scene.models[0].primitives[0].open.clone();
        (2 - scene.blocking_triangles(&scene.nodes[0]), open, scene.materials[0].blended)
    };
    let (left, right, none) =
        ((1, vec![true, false], false), (1, vec![false, true], false), (0, vec![false; 2], false));
    assert_eq!(passes("map_d a.png", [WHITE, BLACK]), right);
    assert_eq!(passes("map_Kd a.png\nmap_d a.png", [[255, 255, 255, 0], BLACK]), left);
    assert_eq!(passes("map_Kd a.png\nmap_d a.png", [WHITE, BLACK]), none);
    assert_eq!(passes("map_Kd maps/red.png\nmap_d -o 0.5 a.png", [WHITE, BLACK]), left);
    assert_eq!(passes("map_d -o 0.5 -clamp on a.png", [BLACK, WHITE]), none);
    assert_eq!(passes("map_d -imfchan b a.png", [[255, 255, 0, 255], [0, 0, 255, 255]]), left);
    assert_eq!(passes("map_d a.png", [WHITE, GREY]), (0, vec![false, true], true));
}

#[test]
fn a_bump_map_holds_normals_or_heights() {
    let ridges = [[37, 128, 218, 255], [218, 128, 218, 255]];
    for statement in ["norm -bm 2 a.png", "map_Bump -bm 2 a.png", "bump a.png -bm 2"] {
        let scene = mapped(statement, &ridges);
        assert_eq!((texture(&scene, TextureSlot::Normal), scene.materials[0].normal_scale), (&ridges[..], 2.0));
    }
    // A hill's left side faces left.
    let scene = mapped("bump a.png", &[BLACK, GREY, WHITE, GREY]);
    let [foot, left, top, right] = *texture(&scene, TextureSlot::Normal) else { panic!("four texels") };
    assert!(left[0] < 127 && right[0] > 128 && [foot, top] == [[128, 128, 255, 255]; 2], "{left:?} {right:?}");
}

#[test]
fn roughness_and_metalness_maps_become_one_texture() {
    let finish = |header: &str, statements: &str| {
        let scene = load(header, statements, "a.png", &[WHITE]);
        let ([_, green, blue, _], material) = (texture(&scene, TextureSlot::MetallicRoughness)[0], &scene.materials[0]);
        [material.roughness * f32::from(green), material.metallic * f32::from(blue)]
    };
    assert_eq!(finish("", "Pr 0\nPm 0\nmap_Pr -mm 0 0.4 a.png\nmap_Pm -mm 0 0.2 a.png"), [102.0, 51.0]);
    assert_eq!(finish("", "Pr 0.5\nmap_Pm a.png"), [127.5, 255.0]);
    assert_eq!(finish("", "Ns 510\nmap_Ns a.png\nrefl -type sphere a.png"), [64.0, 0.0]);
    assert_eq!(finish("# Blender 4.2 MTL File", "Ns 510\nmap_Ns a.png\nmap_refl a.png"), [255.0, 255.0]);
}
