//! Wets Bevy's forward materials as they are drawn, with no change to any asset or component of the app's.
//!
//! A material's pipelines get the weather's bind group after Bevy's four, and our fragment shader in place of the
//! standard one. Bevy's draw commands are replaced by the same with that group set.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::Arc;

use bevy::asset::uuid_handle;
use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::ReadOnlySystemParam;
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::material::key::ErasedMaterialPipelineKey;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    DrawMaterial, ExtendedMaterial, MaterialExtension, MaterialPipeline, MaterialPipelineKey, MeshExtractionSystems,
    MeshFlags, MeshPipelineKey, PreparedMaterial, RenderMeshInstanceGpuQueue, RenderMeshInstanceGpuQueues,
    RenderMeshInstances, Transmissive3d,
};
use bevy::prelude::*;
use bevy::render::erased_render_asset::{ErasedRenderAssets, prepare_erased_assets};
use bevy::render::render_phase::{
    DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult, RenderCommandState, TrackedRenderPass,
};
use bevy::render::render_resource::binding_types::storage_buffer_sized;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, BindGroupLayout, BindGroupLayoutDescriptor, RenderPipelineDescriptor,
    SpecializedMeshPipelineError,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::sync_world::MainEntity;
use bevy::render::view::ExtractedView;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};

use crate::marks::Dry;
use crate::simulation::Simulation;
use crate::sources::finish::{self, BaseOf};

const WEATHER_GROUP: usize = 4;
/// Only transparent and transmissive pipelines have it.
const GLASS_GROUP: usize = 5;
/// A bit that Bevy leaves free in a mesh's flags. `pbr.wgsl` has it too.
const DRY: u32 = 1 << 26;

const STANDARD_FRAGMENT: &str = "bevy_pbr/render/pbr.wgsl";
const WEATHER: Handle<Shader> = uuid_handle!("5b0c5e0e-8f57-4a0b-9d53-0d6f0a2a7c11");
const PBR: Handle<Shader> = uuid_handle!("5b0c5e0e-8f57-4a0b-9d53-0d6f0a2a7c12");
const FRAGMENT: Handle<Shader> = uuid_handle!("5b0c5e0e-8f57-4a0b-9d53-0d6f0a2a7c13");

/// Tells the weather of a material type of your own. [`PluviaPlugin`](crate::PluviaPlugin) adds the one for
/// [`StandardMaterial`].
///
/// Its alpha mode then says whether it stops rain, and it gets wet if it keeps the standard fragment shader. Any other
/// can import `bevy_pluvia::pbr::weathered`, and where `PLUVIA` is defined, all of `bevy_pluvia::weather`.
pub struct WeatheredMaterialPlugin<M>(BaseOf<M>);

impl<M> Default for WeatheredMaterialPlugin<M> {
    fn default() -> Self {
        Self(|_| None)
    }
}

impl<E: MaterialExtension> WeatheredMaterialPlugin<ExtendedMaterial<StandardMaterial, E>> {
    /// For an extension of the standard material, whose base texture then says where a cut-out lets rain through.
    pub fn extended() -> Self {
        Self(|material| Some(&material.base))
    }
}

impl<M: Material<Data: Eq + Hash + Clone>> Plugin for WeatheredMaterialPlugin<M> {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if TypeId::of::<M>() != TypeId::of::<StandardMaterial>() && app.world().contains_resource::<Assets<M>>() {
            finish::follow(app, self.0);
        }
        let system = adopt::<M>
            .after(prepare_erased_assets::<MeshMaterial3d<M>>)
            .before(RenderSystems::Specialize)
            .run_if(resource_exists::<BindGroups>.and_then(resource_changed::<ErasedRenderAssets<PreparedMaterial>>));
        app.get_sub_app_mut(RenderApp).map(|render_app| render_app.add_systems(Render, system));
    }
}

/// The properties of a material that has just been prepared are not yet shared.
fn adopt<M: Material<Data: Hash + Clone>>(mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>) {
    let own = materials.bypass_change_detection().iter_mut().filter(|(id, _)| id.type_id() == TypeId::of::<M>());
    for properties in own.filter_map(|(_, material)| Arc::get_mut(&mut material.properties)) {
        properties.user_specialize = Some(specialize::<M>);
    }
}

fn specialize<M: Material<Data: Hash + Clone>>(
    pipeline: &dyn Any,
    descriptor: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
    key: ErasedMaterialPipelineKey,
) -> Result<(), SpecializedMeshPipelineError> {
    let mesh_key: MeshPipelineKey = key.mesh_key.downcast();
    if let Some(pipeline) = pipeline.downcast_ref::<MaterialPipeline>() {
        M::specialize(
            pipeline,
            descriptor,
            layout,
            MaterialPipelineKey { mesh_key, bind_group_data: key.material_key.to_key() },
        )?;
    }
    let Some(fragment) = &mut descriptor.fragment else { return Ok(()) };
    let has = |name: &str| fragment.shader_defs.contains(&name.into());
    let (is_prepass, is_decal) = (has("PREPASS_PIPELINE"), has("FORWARD_DECAL"));
    // In a deferred pass, ours only marks the pixels that stay dry.
    if !is_decal && fragment.shader.path().is_some_and(|path| path.path().ends_with(STANDARD_FRAGMENT)) {
        fragment.shader = FRAGMENT;
    }
    if is_prepass || descriptor.layout.len() != WEATHER_GROUP {
        return Ok(());
    }
    descriptor.layout.push(BindGroupLayoutDescriptor::new("pluvia", &pluvia_wgpu::layout_entries()));
    fragment.shader_defs.push("PLUVIA".into());

    let blend = mesh_key.intersection(MeshPipelineKey::BLEND_RESERVED_BITS);
    let is_blended = ![MeshPipelineKey::BLEND_OPAQUE, MeshPipelineKey::BLEND_ALPHA_TO_COVERAGE].contains(&blend);
    if is_blended || mesh_key.contains(MeshPipelineKey::READS_VIEW_TRANSMISSION_TEXTURE) {
        descriptor.layout.push(BindGroupLayoutDescriptor::new("pluvia/glass", &glass_entries()));
        fragment.shader_defs.push("PLUVIA_GLASS".into());
    }
    Ok(())
}

fn glass_entries() -> [wgpu::BindGroupLayoutEntry; 1] {
    [storage_buffer_sized(false, None).build(0, wgpu::ShaderStages::FRAGMENT)]
}

pub fn add_to(app: &mut App) {
    let weather = format!("#define_import_path bevy_pluvia::weather\n{}", pluvia_wgpu::wgsl(WEATHER_GROUP as u32));
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, shader) in [
        (WEATHER, Shader::from_wgsl(weather, "bevy_pluvia/weather.wgsl")),
        (PBR, Shader::from_wgsl(include_str!("pbr.wgsl"), "bevy_pluvia/pbr.wgsl")),
        (FRAGMENT, Shader::from_wgsl(include_str!("standard.wgsl"), "bevy_pluvia/standard.wgsl")),
    ] {
        shaders.insert(&handle, shader).expect("an id that is a UUID has no generation to be out of date");
    }

    let render_app = app.sub_app_mut(RenderApp);
    render_app.add_systems(ExtractSchedule, flag_dry_meshes.after(MeshExtractionSystems));
    let world = render_app.world_mut();
    replace_draw::<Opaque3d, DrawMaterial, false>(world);
    replace_draw::<AlphaMask3d, DrawMaterial, false>(world);
    replace_draw::<Transparent3d, DrawMaterial, true>(world);
    replace_draw::<Transmissive3d, DrawMaterial, true>(world);
}

/// Materials look their draw function up by its type, and from now on get this one.
fn replace_draw<P, Draw, const GLASS: bool>(world: &mut World)
where
    P: PhaseItem,
    Draw: RenderCommand<P, Param: ReadOnlySystemParam> + Send + Sync + 'static,
{
    let draw = RenderCommandState::<P, (SetWeather<GLASS>, Draw)>::new(world);
    world.get_resource::<DrawFunctions<P>>().map(|functions| functions.write().add_with::<Draw, _>(draw));
}

/// What each camera's materials bind. It exists only while they can.
#[derive(Resource)]
pub struct BindGroups {
    weather: EntityHashMap<BindGroup>,
    glass: EntityHashMap<(wgpu::Buffer, BindGroup)>,
    /// For a camera with no weather.
    blank: BindGroup,
    blank_glass: BindGroup,
    glass_layout: BindGroupLayout,
}

pub fn start(world: &mut World, device: &RenderDevice, weather: &mut pluvia_wgpu::Weather) {
    let limits = device.limits();
    // WebGPU's default limits are for Bevy's own bindings, and the rest for ours.
    let fits = limits.max_bind_groups as usize > GLASS_GROUP
        && limits.max_storage_buffers_per_shader_stage >= 8 + 6
        && limits.max_sampled_textures_per_shader_stage >= 16 + 13;
    if !fits {
        world.remove_resource::<BindGroups>();
        return warn!("Materials stay dry, since the device's limits leave no room for the weather's bind groups");
    }
    let glass_layout = device.create_bind_group_layout("pluvia/glass", &glass_entries());
    let (label, usage) = (Some("pluvia/glass"), wgpu::BufferUsages::STORAGE);
    let nowhere = device.create_buffer(&wgpu::BufferDescriptor { label, size: 4, usage, mapped_at_creation: false });
    let blank_glass =
        device.create_bind_group(label, &glass_layout, &BindGroupEntries::single(nowhere.as_entire_binding()));
    let blank = weather.blank_bind_group().clone().into();
    world.insert_resource(BindGroups { weather: default(), glass: default(), blank, blank_glass, glass_layout });
}

impl BindGroups {
    pub fn update(&mut self, simulation: &mut Simulation) {
        let Simulation { views, weather, .. } = simulation;
        self.glass.retain(|camera, _| views.contains_key(camera));
        self.weather.clear();
        self.weather
            .extend(views.iter().map(|(&camera, view)| (camera, weather.get().bind_group(view.id).clone().into())));
    }

    /// Gives a camera the buffer in which its transparent surfaces note their depth, or takes it away.
    pub fn set_glass(&mut self, device: &RenderDevice, camera: Entity, noted: Option<wgpu::Buffer>) {
        let kept = self.glass.remove(&camera).filter(|(held, _)| Some(held) == noted.as_ref());
        let new = |noted: wgpu::Buffer| {
            let entries = BindGroupEntries::single(noted.as_entire_binding());
            (noted.clone(), device.create_bind_group("pluvia/glass", &self.glass_layout, &entries))
        };
        self.glass.extend(kept.or_else(|| noted.map(new)).map(|group| (camera, group)));
    }
}

struct SetWeather<const GLASS: bool>;

impl<P: PhaseItem, const GLASS: bool> RenderCommand<P> for SetWeather<GLASS> {
    type Param = Option<SRes<BindGroups>>;
    type ViewQuery = Read<ExtractedView>;
    type ItemQuery = ();

    fn render<'w>(
        _: &P,
        view: &'w ExtractedView,
        _: Option<()>,
        groups: Option<Res<'w, BindGroups>>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        if let Some(groups) = groups.map(Res::into_inner) {
            let camera = view.retained_view_entity.main_entity.id();
            pass.set_bind_group(WEATHER_GROUP, groups.weather.get(&camera).unwrap_or(&groups.blank), &[]);
            if GLASS {
                pass.set_bind_group(
                    GLASS_GROUP,
                    groups.glass.get(&camera).map_or(&groups.blank_glass, |it| &it.1),
                    &[],
                );
            }
        }
        RenderCommandResult::Success
    }
}

/// Sets the flag on each dry mesh that Bevy has just extracted.
fn flag_dry_meshes(
    dry: Extract<Query<Entity, With<Dry>>>,
    queues: Option<ResMut<RenderMeshInstanceGpuQueues>>,
    instances: Option<ResMut<RenderMeshInstances>>,
) {
    if dry.is_empty() {
        return;
    }
    if let Some(RenderMeshInstances::CpuBuilding(all)) = instances.map(ResMut::into_inner) {
        for entity in &dry {
            all.get_mut(&MainEntity::from(entity)).into_iter().for_each(|it| it.transforms.flags |= DRY);
        }
    }
    for queue in queues.map(ResMut::into_inner).into_iter().flat_map(|queues| queues.iter_mut()) {
        let changed: Vec<_> = match queue {
            RenderMeshInstanceGpuQueue::None => vec![],
            RenderMeshInstanceGpuQueue::CpuCulling { changed, .. } => {
                changed.iter_mut().map(|it| (it.0, &mut it.1)).collect()
            }
            RenderMeshInstanceGpuQueue::GpuCulling { changed_cpu_culling, changed_gpu_culling, .. } => {
                changed_cpu_culling.iter_mut().chain(changed_gpu_culling).map(|it| (it.0, &mut it.1)).collect()
            }
        };
        for (_, mesh) in changed.into_iter().filter(|(entity, _)| dry.contains(entity.id())) {
            mesh.mesh_flags |= MeshFlags::from_bits_retain(DRY);
        }
    }
}
