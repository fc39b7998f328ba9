//! Draws each camera's weather, at four points of Bevy's frame.
//!
//! | When | If | What |
//! |---|---|---|
//! | After the prepasses | The camera is deferred | Wetness and snow, in the G-buffer |
//! | After the opaque pass | The camera sees anything transparent | The media, and the particles behind that |
//! | After the main passes | It does not, and there are media | The media, which temporal anti-aliasing then resolves |
//! | After temporal anti-aliasing | Always | All that is left |

use bevy::camera::{CameraMainTextureUsages, MainPassResolutionOverride};
use bevy::core_pipeline::core_3d::{Transparent3d, main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::pbr::{Transmissive3d, main_transmissive_pass_3d};
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use bevy::render::{Render, RenderSystems};
use pluvia::{Lighting, Part, Viewport, glam};
use pluvia_wgpu::{Shadows, Target};
use wgpu::{TextureFormat, TextureUsages};

use super::ambient::AmbientKernel;
use super::deferred::{self, GBufferKernels, Unpacked};
use super::display::{self, Canvas, DisplayKernels};
use super::glass::{Glass, Writeback};
use super::lights::{self, LitView, SceneLights, ViewLights};
use super::materials::BindGroups;
use super::shadows::GatherKernel;
use crate::convert::{affine_in, matrix_in};
use crate::simulation::Simulation;

/// What one camera's pictures keep from frame to frame.
#[derive(Default)]
struct Picture {
    lights: ViewLights,
    canvas: Canvas,
    glass: Glass,
    gbuffer: Unpacked,
    /// Set once a part has been drawn in this frame.
    lighting: Option<Lighting>,
}

#[derive(Resource, Default)]
struct Pictures(EntityHashMap<Picture>);

pub fn add_to(render_app: &mut SubApp) {
    let is_running = || resource_exists::<Simulation>;
    render_app
        .add_systems(
            Render,
            (
                allow_access.in_set(RenderSystems::CreateViews),
                deferred::allow_writes.in_set(RenderSystems::PrepareResourcesFlush),
            )
                .distributive_run_if(is_running()),
        )
        .add_systems(
            Core3d,
            (
                wet_gbuffer.after(Core3dSystems::Prepass).before(Core3dSystems::MainPass),
                behind_glass
                    .in_set(Core3dSystems::MainPass)
                    .after(main_opaque_pass_3d)
                    .before(main_transmissive_pass_3d)
                    .before(main_transparent_pass_3d),
                media.after(Core3dSystems::MainPass).before(Core3dSystems::EarlyPostProcess),
                in_front.after(Core3dSystems::EarlyPostProcess).before(Core3dSystems::PostProcess),
            )
                .distributive_run_if(is_running()),
        );
}

pub fn start(world: &mut World, device: &RenderDevice) {
    world.insert_resource(Pictures::default());
    world.remove_resource::<GBufferKernels>();
    GBufferKernels::new(device).into_iter().for_each(|kernels| world.insert_resource(kernels));
    world.insert_resource(DisplayKernels::new(device));
    world.insert_resource(GatherKernel::new(device));
    world.insert_resource(AmbientKernel::new(device));
}

type Usages<'a> =
    (&'a MainEntity, &'a ExtractedCamera, &'a ExtractedView, &'a mut CameraMainTextureUsages, Option<&'a mut Camera3d>);

/// Cameras on one target share their textures only while they ask for the same usages, so all of them get ours.
fn allow_access(simulation: Res<Simulation>, mut pictures: ResMut<Pictures>, mut cameras: Query<Usages>) {
    let has_weather = |entity: Entity| simulation.cameras.iter().any(|camera| camera.entity == entity);
    pictures.0.retain(|&entity, _| has_weather(entity));
    let targets: Vec<_> = cameras.iter().filter(|it| has_weather(it.0.id())).map(|it| it.1.target.clone()).collect();
    for (_, _, view, mut usages, camera_3d) in cameras.iter_mut().filter(|it| targets.contains(&it.1.target)) {
        let is_stored = view.target_format == TextureFormat::Rgba16Float;
        usages.0 |= TextureUsages::TEXTURE_BINDING
            | if is_stored { TextureUsages::STORAGE_BINDING } else { TextureUsages::COPY_DST };
        if let Some(mut camera) = camera_3d {
            camera.depth_texture_usages =
                (TextureUsages::from(camera.depth_texture_usages) | TextureUsages::TEXTURE_BINDING).into();
        }
    }
}

#[derive(QueryData)]
struct DrawnView {
    entity: &'static MainEntity,
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    target: &'static ViewTarget,
    depth: &'static ViewDepthTexture,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
    tone_mapping: Option<&'static Tonemapping>,
    lit: LitView,
}

impl DrawnViewItem<'_, '_> {
    fn camera(&self) -> pluvia::Camera {
        // Bevy's camera may be scaled, which changes nothing but where its near plane is.
        let (scale, rotation, translation) =
            affine_in(self.view.world_from_view.affine()).to_scale_rotation_translation();
        let view_from_world = glam::DMat4::from_rotation_translation(rotation, translation).inverse();
        let unscaled = glam::Mat4::from_scale(scale.recip().as_vec3());
        let mut camera = pluvia::Camera::new(view_from_world, matrix_in(self.view.clip_from_view) * unscaled);
        let jitter = self.jitter.filter(|_| self.view.clip_from_view.w_axis.w != 1.0);
        camera.jitter = jitter.map_or(default(), |jitter| (-jitter.offset).to_array().into());
        camera
    }

    /// The part of the target that the camera shows.
    fn shown(&self) -> Viewport {
        let UVec4 { x, y, z: width, w: height } = self.view.viewport;
        Viewport { corner: glam::uvec2(x, y), size: glam::uvec2(width, height) }
    }

    /// The part that its main passes fill, which is smaller before an upscaler.
    fn rendered(&self) -> Viewport {
        Viewport { size: self.resolution.map_or(self.shown().size, |size| size.0.to_array().into()), ..self.shown() }
    }
}

#[derive(SystemParam)]
struct Painter<'w, 's> {
    context: RenderContext<'w, 's>,
    simulation: ResMut<'w, Simulation>,
    pictures: ResMut<'w, Pictures>,
    groups: Option<ResMut<'w, BindGroups>>,
    lights: SceneLights<'w, 's>,
    kernels: Res<'w, DisplayKernels>,
    device: Res<'w, RenderDevice>,
}

impl Painter<'_, '_> {
    fn picture(&mut self, view: &DrawnViewItem) -> Option<&mut Picture> {
        self.simulation
            .views
            .contains_key(&view.entity.id())
            .then(|| self.pictures.0.entry(view.entity.id()).or_default())
    }

    fn draw(&mut self, view: &DrawnViewItem, part: Part, area: Viewport) -> Option<()> {
        let Self { context, device, kernels, .. } = self;
        let simulation = &mut *self.simulation;
        let entity = view.entity.id();
        let (id, chosen) =
            (simulation.views.get(&entity)?.id, simulation.cameras.iter().find(|it| it.entity == entity)?);
        let Picture { lights, canvas, glass, lighting, .. } = self.pictures.0.get_mut(&entity)?;
        let lighting = *lighting.get_or_insert_with(|| {
            let given = self.lights.gather(context, (&view.lit, chosen), lights);
            let settings = simulation.weather.get().world().weather_of(id).ok().filter(|it| it.sky.enabled);
            settings.map_or(given, |it| {
                lights::above_the_weather(given, if it.clouds.enabled { it.rain.intensity } else { 0.0 })
            })
        });

        let is_tone_mapped = !view.camera.hdr && view.tone_mapping.is_some_and(Tonemapping::is_enabled);
        let expanded = display::needs_canvas(view.target.main_texture_format())
            .then(|| canvas.expand((device, context.command_encoder(), kernels), (view.target, area), is_tone_mapped));
        let colour = expanded.as_ref().map_or(&**view.target.main_texture(), |canvas| canvas.light.texture());
        let mut target = Target::new(colour, &view.depth.texture, view.camera(), lighting);
        (target.viewport, target.depth_viewport) = (expanded.is_none().then_some(area), Some(view.rendered()));
        (target.lights, target.glass, target.part) = (&lights.lamps, glass.depth(), part);
        let (views, sun) = (&lights.shadows.views, lights.sun_shadows.clone());
        target.shadows = lights.shadows.map.as_ref().map(|map| Shadows { map, views, sun });

        let recorded = simulation.record(|weather| weather.draw(id, &target));
        recorded.into_iter().flatten().for_each(|buffer| context.add_command_buffer(buffer));
        expanded.into_iter().for_each(|it| it.compress((device, context.command_encoder(), kernels), view.target));
        Some(())
    }
}

fn wet_gbuffer(
    view: ViewQuery<(DrawnView, &ViewPrepassTextures)>,
    (mut simulation, mut pictures, kernels): (ResMut<Simulation>, ResMut<Pictures>, If<Res<GBufferKernels>>),
    mut context: RenderContext,
) {
    let (view, textures) = view.into_inner();
    let Some(id) = simulation.views.get(&view.entity.id()).map(|it| it.id) else { return };
    let unpacked = &mut pictures.0.entry(view.entity.id()).or_default().gbuffer;
    match textures.deferred_view().filter(|it| it.texture().usage().contains(TextureUsages::STORAGE_BINDING)) {
        Some(packed) => {
            let seen = (id, view.camera(), view.rendered());
            unpacked.wet((&mut context, &kernels, &mut simulation), (packed, &view.depth.texture), seen);
        }
        None => *unpacked = default(),
    }
}

fn behind_glass(
    view: ViewQuery<DrawnView>,
    (transparent, transmissive): (
        Res<ViewSortedRenderPhases<Transparent3d>>,
        Res<ViewSortedRenderPhases<Transmissive3d>>,
    ),
    (mut painter, mut writeback): (Painter, Writeback),
) {
    let view = &view.into_inner();
    let (key, entity) = (&view.view.retained_view_entity, view.entity.id());
    let sees_glass = transparent.get(key).is_some_and(|phase| !phase.items.is_empty())
        || transmissive.get(key).is_some_and(|phase| !phase.items.is_empty());
    let Some(picture) = painter.picture(view) else { return };
    picture.lighting = None;
    let mut glass = std::mem::take(&mut picture.glass);
    let noted = sees_glass.then(|| glass.begin(&mut painter.context, view.depth.texture.size(), view.rendered()));
    if sees_glass {
        painter.pictures.0.entry(entity).or_default().glass = glass;
        painter.draw(view, Part::Behind, view.rendered());
        writeback.run(&mut painter.context, view.target);
    }
    let Painter { groups: Some(groups), simulation, device, .. } = &mut painter else { return };
    groups.update(simulation);
    groups.set_glass(device, entity, noted);
}

fn media(view: ViewQuery<DrawnView>, mut painter: Painter) {
    let view = &view.into_inner();
    if painter.simulation.has_media(view.entity.id()) && painter.picture(view).is_some_and(|it| it.lighting.is_none()) {
        painter.draw(view, Part::Media, view.rendered());
    }
}

fn in_front(view: ViewQuery<DrawnView>, mut painter: Painter) {
    let view = &view.into_inner();
    let Some(has_begun) = painter.picture(view).map(|picture| picture.lighting.is_some()) else { return };
    painter.draw(view, if has_begun { Part::InFront } else { Part::All }, view.shown());
}
