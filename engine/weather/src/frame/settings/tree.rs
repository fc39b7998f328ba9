//! The groups of settings, in the order of the reference. Each is declared in its subsystem's file beside this one.

use super::declare::tree;
use super::*;

tree! {
    weather: WeatherSettings,
    rain: RainSettings,
    drops: DropSettings,
    collision: CollisionSettings,
    splashes: SplashSettings,
    ripples: RippleSettings,
    mist: MistSettings,
    cover: CoverSettings,
    wet: WetSettings,
    puddles: PuddleSettings,
    drips: DripSettings,
    sky: SkySettings,
    clouds: CloudSettings,
    lightning: LightningSettings,
    fog: FogSettings,
    water: WaterSettings,
    volumes: VolumeSettings,
    aquarium: AquariumSettings,
    tiers: TierSettings,
    masks: MaskSettings,
    follow: FollowSettings,
    debug: DebugSettings,
}
