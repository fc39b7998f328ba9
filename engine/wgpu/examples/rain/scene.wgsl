// Lights the example's triangles, wet. The program puts Pluvia's WGSL in front of this, and fills in the matrix.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

@vertex
fn vertex(@location(0) world: vec3f) -> Fragment {
    return Fragment(mat4x4f(MATRIX) * vec4(world, 1.0), world);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(in.world), dpdx(in.world)));
    let footprint = length(fwidth(in.world));
    var material = PluviaMaterial(vec3(0.5, 0.45, 0.4), 0.8, normal, 0.0, pluvia_porosity(0.8, 0.0), 1.0);
    if pluvia_has_wetness() {
        material = pluvia_wet_material(material, pluvia_scene_point(in.world), normal, footprint);
    }
    return vec4(material.albedo * (0.45 + 0.25 * material.normal.y), 1.0);
}
