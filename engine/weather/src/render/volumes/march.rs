//! Draws the volumes for one view: batches them, lights them, and ray marches each batch.

use std::cmp::Reverse;

use glam::{IVec4, UVec2, UVec3, Vec2, Vec3, Vec4, Vec4Swizzles};
use pluvia_assets::union_of_boxes;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Sampling, vk};
use pluvia_shaders::include::sky::{PLUVIA_CASTERS, PluviaAir};
use pluvia_shaders::render::volumes::batch::{self, BATCH_SIZE, Batch, VolumeInstance};
use pluvia_shaders::render::volumes::{composite, host_water, light, march, resolve, shade};
use slotmap::DefaultKey;

use super::instance::{area, bounding_sphere, instance};
use super::light_cache;
use super::resident::ResidentVolume;
use crate::frame::{PingPong, Result, filtered_volume};
use crate::render::air::AirBindings;
use crate::render::canvas::Canvas;
use crate::render::history::History;
use crate::render::{DrawInputs, PassInputs};

const SHADE_TEXELS: u32 = 96;

/// How a view's last picture drew a volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// It was not drawn, though it may still play and cast its shadow.
    OutOfView,
    /// It was among the first eight, which are ray marched together and so may overlap in any way.
    Joint,
    /// It was in a later, cheaper batch, which is sorted as a whole against the others.
    Fallback,
}

pub struct VolumeRenderer {
    /// This frame's light. Like `spans` (its first, mean and last distance) and `settled` (after temporal
    /// reprojection), it has a layer for the eye's side of the water and, with water, one for the far side. With two
    /// panes of glass, a further layer ends at each.
    marched: Image,
    pub spans: Image,
    settled: PingPong<Image>,
    pub shade: Image,
    cache: Image,
    /// The nodes along each axis that this picture needs for its largest light cache, and for them all.
    cache_sizes: [UVec3; 2],
    /// Up to eight volumes each. The first is [`Standing::Joint`], and the rest are [`Standing::Fallback`].
    batches: Vec<Batch>,
    casters: Batch,
    /// The volumes in the batches, in order.
    ranked: Vec<DefaultKey>,
    history: History,
}

impl VolumeRenderer {
    pub fn size(pixels: UVec2, cell: u32, has_water: bool, has_two_panes: bool) -> [u32; 3] {
        [pixels.x.div_ceil(cell), pixels.y.div_ceil(cell), 1 + u32::from(has_water) + 2 * u32::from(has_two_panes)]
    }

    pub fn new(device: &Device, size: [u32; 3]) -> Result<Self> {
        let layers =
            |name, size| ImageDesc::layers(name, vk::Format::R16G16B16A16_SFLOAT, size).sampling(Sampling::Linear);
        let light = || Image::new(device, layers("volumes/light", size));
        Ok(Self {
            marched: light()?,
            spans: Image::new(device, ImageDesc::layers("volumes/spans", vk::Format::R32G32B32A32_SFLOAT, size))?,
            settled: PingPong::new(light)?,
            shade: Image::new(device, layers("volumes/shade", [SHADE_TEXELS, SHADE_TEXELS, PLUVIA_CASTERS]))?,
            cache: Image::new(device, filtered_volume("volumes/light cache", [1; 3]))?,
            cache_sizes: Default::default(),
            batches: vec![],
            casters: Batch::default(),
            ranked: vec![],
            history: History::default(),
        })
    }

    /// Begins a frame, and returns the image that its light will be in.
    pub fn begin_frame(&mut self, cut: bool) -> &Image {
        self.history.begin_frame(cut);
        self.settled.swap()
    }

    pub fn standing(&self, key: DefaultKey) -> Standing {
        let place = self.ranked.iter().position(|&ranked| ranked == key);
        place.map_or(Standing::OutOfView, |place| {
            if place < BATCH_SIZE as usize { Standing::Joint } else { Standing::Fallback }
        })
    }

    /// Sorts the volumes into batches, and fills in their shadows and the part of the picture that they cover.
    pub fn describe(&mut self, air: &mut PluviaAir, inputs: &DrawInputs<'_>) {
        let &DrawInputs { context, shared, .. } = inputs;
        let (cell, players) = (context.settings.volumes.cell as f32, &shared.players.all);
        let resident = shared.volume_cache.iter().flat_map(|cache| &cache.resident).filter(|(_, it)| it.is_drawn());
        let place = |(key, resident): (DefaultKey, &ResidentVolume)| {
            let instance = instance(&players[key], resident, context);
            (key, instance, area(air, &instance), bounding_sphere(&instance))
        };
        let mut all: Vec<_> = resident.map(place).collect();
        // Among equals, a volume that is in the first batch stays there, so that two do not swap back and forth.
        all.sort_by_cached_key(|&(key, _, area, sphere)| {
            let (volume, gap) = (&players[key].volume, (sphere.xyz().distance(air.eye) - sphere.w).max(0.0));
            (
                !volume.pinned,
                Reverse(volume.priority),
                area.is_none(),
                self.standing(key) != Standing::Joint,
                gap.to_bits(),
            )
        });

        let casting = all.iter().filter(|(_, instance, ..)| {
            instance.extinction * instance.shadow > 0.0 && instance.proxy == batch::PROXY_FULL
        });
        self.casters = batch_of(casting.map(|placed| placed.1));
        self.casters
            .instances
            .iter()
            .zip(&mut air.casters)
            .take(self.casters.count as usize)
            .for_each(|(instance, caster)| *caster = bounding_sphere(instance));
        air.sun_axes = <[Vec3; 2]>::from(air.sun_direction.any_orthonormal_pair()).map(|axis| axis.extend(0.0));

        all.retain(|(key, _, area, _)| area.is_some() || players[*key].volume.pinned);
        self.cache_sizes = light_cache::lay_out(all.iter_mut().map(|placed| &mut placed.1));
        self.ranked = all.iter().map(|placed| placed.0).collect();
        self.batches =
            all.chunks(BATCH_SIZE as usize).map(|placed| batch_of(placed.iter().map(|placed| placed.1))).collect();
        let [low, high] = union_of_boxes(all.iter().filter_map(|placed| placed.2)).unwrap_or_default();
        let texels = (air.size / cell).ceil();
        let [first, end] =
            [low * air.size / cell - 1.0, high * air.size / cell + 2.0].map(|corner| corner.clamp(Vec2::ZERO, texels));
        // With no volume in view, the area is put outside the picture.
        air.volume_area = if low == high { IVec4::splat(-9) } else { Vec4::from((first, end)).as_ivec4() };
        air.volume_cell = cell;
    }

    pub fn cast_shadows(&self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>) {
        let &PassInputs { bindings: AirBindings { sky, .. }, shared, .. } = inputs;
        let Some(volume_cache) = &shared.volume_cache else { return };
        let batch = batch::Resources { batch: &commands.uniform(&self.casters), coarse: &volume_cache.coarse };
        let pass = commands.pass(shade::Bindings { shade: &self.shade, sky, batch, cells: volume_cache.cells() });
        pass.dispatch([SHADE_TEXELS, SHADE_TEXELS, self.casters.count]);
    }

    /// Fills each volume's light cache.
    pub fn light(&mut self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>) -> Result<()> {
        let &PassInputs { context, bindings: AirBindings { lights, sky, scene, .. }, shared, .. } = inputs;
        let Some(volume_cache) = shared.volume_cache.as_ref().filter(|_| scene.volume_area.x >= 0) else {
            return Ok(());
        };
        let ([slot, wanted], held) = (self.cache_sizes, UVec3::from(self.cache.size()));
        if wanted.cmpgt(held).any() {
            let grown = wanted.max(held);
            let size = if grown.element_product() > 4 * wanted.element_product() { wanted } else { grown };
            self.cache = Image::new(commands.device(), filtered_volume("volumes/light cache", size.into()))?;
        }
        let (cache, emitters, cells) = (&self.cache, &volume_cache.emitters, volume_cache.cells());
        for (index, instances) in self.batches.iter().enumerate() {
            let batch = batch::Resources { batch: &commands.uniform(instances), coarse: &volume_cache.coarse };
            commands
                .pass(light::Bindings { cache, emitters, lights, sky, batch, cells })
                .constants(light::Constants {
                    crosses: (context.settings.volumes.cross_shadows && index == 0).into(),
                    layers: slot.z,
                })
                .dispatch([slot.x, slot.y, slot.z * instances.count]);
        }
        Ok(())
    }

    pub fn march(&mut self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas) {
        let &PassInputs { context, bindings: AirBindings { lights, air, sky, scene, .. }, shared, .. } = inputs;
        let (settings, earlier) =
            (&context.settings.volumes, self.history.replace(scene, context.origin, context.exposure));
        let threads = (scene.volume_area.zw() - scene.volume_area.xy()).as_uvec2().extend(self.spans.size()[2]);
        let Some(volume_cache) = shared.volume_cache.as_ref().filter(|_| threads.x > 0) else { return };
        let (Self { cache, marched, spans, history: History { frame, .. }, .. }, cells) =
            (&*self, volume_cache.cells());
        let (depth, (glass, glass_layout), (host_water, host_water_side)) =
            (&canvas.depth, canvas.glass(), host_water(canvas));
        for (index, instances) in self.batches.iter().enumerate() {
            let batch = batch::Resources { batch: &commands.uniform(instances), coarse: &volume_cache.coarse };
            let (steps, merges) = (settings.steps >> index.min(1), (index > 0).into());
            commands
                .pass(march::Bindings {
                    depth,
                    cache,
                    marched,
                    spans,
                    glass,
                    host_water,
                    lights,
                    air,
                    batch,
                    sky,
                    cells,
                })
                .constants(march::Constants {
                    glass_layout,
                    host_water_side,
                    step_voxels: settings.step,
                    steps,
                    frame: *frame,
                    merges,
                })
                .dispatch(threads.into());
        }
        let (settled, history) = (self.settled.current(), self.settled.previous());
        commands
            .pass(resolve::Bindings { marched, history, settled, air, sky })
            .constants(resolve::Constants {
                earlier_from_scene: earlier.from_scene,
                earlier_area: earlier.camera.volume_area,
                kept: if earlier.exists && earlier.camera.volume_area.x >= 0 { settings.history } else { 0.0 },
                rescale: earlier.rescale,
                ..Default::default()
            })
            .dispatch(threads.into());
    }

    /// Only the host's water has a far side here. Pluvia's own composites that as it is shaded.
    pub fn composite(&self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas, is_far_side: bool) {
        let (host_water, host_water_side) = host_water(canvas);
        let &PassInputs { bindings: AirBindings { air, sky, scene, .. }, .. } = inputs;
        let pixels = (scene.volume_area.zw() - scene.volume_area.xy()).as_uvec2() * scene.volume_cell as u32;
        commands
            .pass(composite::Bindings { depth: &canvas.depth, colour: &canvas.colour, host_water, air, sky })
            .constants(composite::Constants {
                layered: canvas.layered.into(),
                host_water_side,
                is_far_side: is_far_side.into(),
            })
            .dispatch(pixels.extend(1).into());
    }
}

/// A batch of the first eight instances.
fn batch_of(instances: impl Iterator<Item = VolumeInstance>) -> Batch {
    let mut batch = Batch::default();
    for (slot, instance) in batch.instances.iter_mut().zip(instances) {
        (*slot, batch.count) = (instance, batch.count + 1);
    }
    batch
}

/// The binding and the `side` of `host_water.glsl`.
fn host_water(canvas: &Canvas) -> (host_water::Resources<'_>, f32) {
    let side = canvas.host_water.as_ref().map_or(0.0, |&(_, is_submerged)| if is_submerged { -1.0 } else { 1.0 });
    (
        host_water::Resources { host_water_depth: canvas.host_water.as_ref().map_or(&canvas.depth, |water| &water.0) },
        side,
    )
}
