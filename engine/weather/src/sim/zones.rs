//! Weather over place. A view takes its sky, fog and wind from where it stands, while the drops and the water on
//! surfaces follow the zones from place to place.

use glam::{DAffine3, DVec3, FloatExt, Vec3, Vec4, vec4};
use pluvia_assets::toml_value::Within;
use pluvia_assets::{Scene, Table};
use pluvia_shaders::include::zones::{PLUVIA_ZONES, PluviaZone};
use slotmap::{DefaultKey, SlotMap};
use smallvec::SmallVec;

use super::open_ground::OpenGround;
use super::snowpack::Snowpack;
use crate::frame::{
    Error, RainBounds, Result, Settings, StepContext, Viewpoint, WeatherOverrides, ZoneId, require, rows,
};

/// A box or an ellipsoid with a weather of its own. Where zones overlap, the one that was added later wins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeatherZone {
    /// The transform to the world from a cube of side one about the origin. Any shear is ignored.
    pub world_from_box: DAffine3,
    /// Whether it is the ellipsoid that fits in the box.
    pub ellipsoid: bool,
    /// The metres beyond its surface over which its weather fades, whatever the host's unit of length.
    pub fade: f32,
    /// Its weather, which may not include the time of day.
    pub weather: WeatherOverrides,
}

impl WeatherZone {
    /// The most that a world holds.
    pub const MOST: usize = 256;

    /// A box that fades over 10 m.
    pub fn new(world_from_box: DAffine3, weather: WeatherOverrides) -> Self {
        Self { world_from_box, ellipsoid: false, fade: 10.0, weather }
    }

    /// The `[[zone]]` tables of a scene's file.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        let read = |table: &Table| {
            let weather = WeatherOverrides::read(table, &[&Table::TRANSFORM[..], &["ellipsoid", "fade"]].concat())?;
            let mut zone = Self::new(table.transform()?, weather);
            zone.ellipsoid = table.get("ellipsoid")?.unwrap_or(zone.ellipsoid);
            zone.fade = table.get::<Within<0, 100_000>>("fade")?.map_or(zone.fade, |fade| fade.0 as f32);
            zone.check().map_err(|cause| table.fault("scale", cause))?;
            Ok(zone)
        };
        scene.tables("zone")?.into_iter().map(read).collect()
    }

    fn check(&self) -> Result<()> {
        let place = self.world_from_box;
        require(
            place.as_affine3a().is_finite() && place.inverse().as_affine3a().is_finite(),
            "a zone",
            "is flat, or not finite",
        )?;
        require((0.0..=1e5).contains(&self.fade), "a zone's fade", "is not from 0 to 100,000 m")?;
        require(!self.weather.has_time_of_day(), "a zone", "cannot have its own sky.time_of_day: there is one sun")
    }
}

/// How hard it rains, and how many drops stand for that.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rainfall {
    /// In mm/h.
    pub intensity: f32,
    /// Drops for each m² of level ground in a second.
    pub density: f32,
    /// The shares of those that are flakes and hailstones.
    pub flakes: f32,
    pub hail: f32,
    /// The mm/h that wet the ground as they land.
    pub liquid: f32,
}

impl Rainfall {
    fn of(settings @ Settings { rain, drops, weather, .. }: &Settings) -> Self {
        let density = if drops.by_density { drops.density } else { drops.rate / drops.area.element_product() };
        Self {
            intensity: rain.intensity,
            density: if rain.intensity > 0.0 { density } else { 0.0 },
            flakes: settings.flake_share(),
            hail: weather.hail,
            liquid: settings.liquid_intensity(),
        }
    }
}

struct Zone {
    /// Higher for a zone that was added later.
    number: u64,
    given: WeatherZone,
    /// A rigid transform.
    zone_from_world: DAffine3,
    half_size: Vec3,
    rainfall: Rainfall,
    ground: OpenGround,
}

impl Zone {
    fn new(number: u64, given: WeatherZone, ground: OpenGround) -> Self {
        let (size, rotation, centre) = given.world_from_box.to_scale_rotation_translation();
        let zone_from_world = DAffine3::from_rotation_translation(rotation.normalize(), centre).inverse();
        Self {
            number,
            given,
            zone_from_world,
            half_size: size.abs().as_vec3() / 2.0,
            rainfall: Rainfall::default(),
            ground,
        }
    }

    fn fade(&self) -> f32 {
        self.given.fade.max(1e-3)
    }

    /// The metres from its box to a point.
    fn gap_to(&self, point: DVec3) -> f32 {
        (self.zone_from_world.transform_point3(point).as_vec3().abs() - self.half_size).max(Vec3::ZERO).length()
    }

    /// It must match `pluvia_zone_weight`.
    fn weight_at(&self, point: DVec3) -> f32 {
        let at = self.zone_from_world.transform_point3(point).as_vec3();
        let radii = (at / self.half_size).length().max(1.0);
        let outside = if self.given.ellipsoid { at.length() * (1.0 - 1.0 / radii) } else { self.gap_to(point) };
        let share = (outside / self.fade()).min(1.0);
        1.0 - share * share * (3.0 - 2.0 * share)
    }

    fn for_shaders(&self, origin: DVec3) -> PluviaZone {
        let [snow, snow_rates] = self.ground.snow.for_shaders();
        PluviaZone {
            snow,
            snow_rates,
            zone_from_scene: rows((self.zone_from_world * DAffine3::from_translation(origin)).as_affine3a()),
            loads: self.ground.ground.as_vec4(),
            half_size: self.half_size,
            fade: self.fade(),
            ellipsoid: self.given.ellipsoid.into(),
            rain: self.rainfall.liquid,
            ..PluviaZone::default()
        }
    }
}

/// A list that a step makes, which is on the stack for any usual number of zones.
type Few<T> = SmallVec<[T; 32]>;

/// The zones that a pass tells apart.
#[derive(Default)]
pub struct ZoneList {
    pub list: [PluviaZone; PLUVIA_ZONES as usize],
    pub count: u32,
}

impl FromIterator<PluviaZone> for ZoneList {
    fn from_iter<I: IntoIterator<Item = PluviaZone>>(zones: I) -> Self {
        let mut all = Self::default();
        for (slot, zone) in all.list.iter_mut().zip(zones) {
            (*slot, all.count) = (zone, all.count + 1);
        }
        all
    }
}

#[derive(Default)]
pub struct Zones {
    all: SlotMap<DefaultKey, Zone>,
    /// The rain outside them all.
    pub unzoned: Rainfall,
}

impl Zones {
    /// Its ground starts as wet as `ground`.
    pub fn add(&mut self, zone: WeatherZone, ground: &OpenGround) -> Result<ZoneId> {
        zone.check()?;
        require(self.all.len() < WeatherZone::MOST, "the zones", "are more than 256")?;
        let number = self.all.values().map(|zone| zone.number + 1).max().unwrap_or(0);
        Ok(ZoneId(self.all.insert(Zone::new(number, zone, ground.clone()))))
    }

    pub fn set(&mut self, id: ZoneId, zone: WeatherZone) -> Result<()> {
        zone.check()?;
        let old = self.all.get_mut(id.0).ok_or(Error::UnknownZone(id))?;
        *old = Zone::new(old.number, zone, old.ground.clone());
        Ok(())
    }

    pub fn remove(&mut self, id: ZoneId) -> Result<()> {
        self.all.remove(id.0).map(drop).ok_or(Error::UnknownZone(id))
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Each zone's open ground, in the order in which they were added.
    pub fn grounds(&mut self) -> Vec<&mut OpenGround> {
        let mut zones: Vec<_> = self.all.values_mut().collect();
        zones.sort_by_key(|zone| zone.number);
        zones.into_iter().map(|zone| &mut zone.ground).collect()
    }

    pub fn advance(&mut self, seconds: f32, settings: &Settings) {
        self.unzoned = Rainfall::of(settings);
        for zone in self.all.values_mut() {
            let mut own = settings.clone();
            zone.given.weather.blend_into(&mut own, 1.0);
            zone.rainfall = Rainfall::of(&own);
            zone.ground.advance(seconds, &own);
        }
    }

    /// Gives `settings` the weather at a point.
    pub fn apply(&self, settings: &mut Settings, point: DVec3) {
        let mut zones: Few<_> =
            self.all.values().map(|zone| (zone, zone.weight_at(point))).filter(|found| found.1 > 0.0).collect();
        zones.sort_by_key(|(zone, _)| zone.number);
        zones.into_iter().for_each(|(zone, weight)| zone.given.weather.blend_into(settings, weight));
    }

    /// The nearest zones within `reach` that have a rain of their own, in the order in which they apply.
    fn near(&self, point: DVec3, reach: f32) -> Few<&Zone> {
        let gap = |zone: &Zone| (zone.gap_to(point) - zone.fade()).max(0.0);
        let mut zones: Few<_> =
            self.all.values().filter(|zone| zone.given.weather.has_rain() && gap(zone) <= reach).collect();
        zones.sort_by(|a, b| gap(a).total_cmp(&gap(b)).then(b.number.cmp(&a.number)));
        zones.truncate(PLUVIA_ZONES as usize);
        zones.sort_by_key(|zone| zone.number);
        zones
    }

    /// Whether it rains anywhere that a view at `eye` tells apart.
    pub fn is_raining_near(&self, eye: DVec3) -> bool {
        self.unzoned.intensity > 0.0 || self.near(eye, f32::INFINITY).iter().any(|zone| zone.rainfall.intensity > 0.0)
    }

    /// The rain to spawn in a box, which is the densest in it; and the share of that to keep outside the zones, and in each.
    pub fn rainfall_in(&self, bounds: &RainBounds, context: &StepContext<'_>) -> (Rainfall, f32, ZoneList) {
        let Viewpoint { eye, origin, .. } = context.viewpoint;
        // Wind may bring a drop from well outside the box's footprint.
        let zones = self.near(bounds.centre, 2.0 * bounds.half_size.length());
        if zones.is_empty() {
            return (Rainfall::of(context.settings), 1.0, ZoneList::default());
        }
        let around = (0..9).map(|index| Vec3::new((index % 3 - 1) as f32, 0.0, (index / 3 - 1) as f32));
        let points =
            around.map(|unit| (bounds.centre + (bounds.rotation * (unit * bounds.half_size)).as_dvec3()).with_y(eye.y));
        let hides_the_rest = zones.iter().rposition(|zone| points.clone().all(|point| zone.weight_at(point) == 1.0));
        let within = zones[hides_the_rest.unwrap_or(0)..].iter().map(|zone| zone.rainfall);
        let densest = within.chain(hides_the_rest.is_none().then_some(self.unzoned));
        let densest = densest.max_by(|a, b| a.density.total_cmp(&b.density)).unwrap_or_default();

        // All drops have one distribution of kinds and sizes: that of the rain in the box, weighted by its drops.
        let weighted = |rain: Rainfall| vec4(rain.intensity, rain.flakes, rain.hail, 1.0) * rain.density;
        let local = |point| {
            zones
                .iter()
                .fold(weighted(self.unzoned), |sum, zone| sum.lerp(weighted(zone.rainfall), zone.weight_at(point)))
        };
        let sum = points.map(local).sum::<Vec4>() + weighted(Rainfall { density: 1e-6, ..densest });
        let [intensity, flakes, hail, _] = (sum / sum.w).into();
        let share = |rain: Rainfall| rain.density / densest.density.max(1e-9);
        let listed = zones.iter().map(|zone| PluviaZone { drops: share(zone.rainfall), ..zone.for_shaders(origin) });
        (Rainfall { intensity, flakes, hail, ..densest }, share(self.unzoned), listed.collect())
    }

    /// The open ground outside the zones, and that of each zone that a view at `eye` tells apart.
    pub fn snowpacks_near<'a>(&'a self, eye: DVec3, unzoned: &'a OpenGround) -> impl Iterator<Item = &'a Snowpack> {
        std::iter::once(&unzoned.snow).chain(self.near(eye, f32::INFINITY).into_iter().map(|zone| &zone.ground.snow))
    }

    /// From 0 to 1, how far snow hides the open ground at a point.
    pub fn snow_cover_at(&self, point: DVec3, unzoned: &OpenGround) -> f32 {
        let blend = |cover: f32, zone: &Zone| cover.lerp(zone.ground.snow.cover(), zone.weight_at(point));
        self.near(point, 0.0).into_iter().fold(unzoned.snow.cover(), blend)
    }

    /// The wettest open ground near a view, which the running water is solved for; and the share of that which runs
    /// outside the zones, and in each.
    pub fn grounds_near<'a>(
        &'a self,
        context: &StepContext<'_>,
        unzoned: &'a OpenGround,
    ) -> (&'a OpenGround, f32, ZoneList) {
        let (zones, Viewpoint { origin, .. }) = (self.near(context.viewpoint.eye, f32::INFINITY), context.viewpoint);
        let wettest =
            zones.iter().map(|zone| &zone.ground).fold(unzoned, |a, b| if b.wetness() > a.wetness() { b } else { a });
        let share = |ground: &OpenGround| {
            if wettest.wetness() > 0.0 { (ground.wetness() / wettest.wetness()) as f32 } else { 1.0 }
        };
        let listed = zones.iter().map(|zone| PluviaZone { runoff: share(&zone.ground), ..zone.for_shaders(origin) });
        (wettest, share(unzoned), listed.collect())
    }
}
