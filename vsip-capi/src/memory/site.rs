//! Which device a block lives on. The GPU is opened only when a block is large enough for it.

use std::sync::{Once, OnceLock};

use vsip::{Array, Device, Dimension, Element, Result, bridge};
use vsip_core::graph::Node;

use crate::misuse;

/// From this size a kernel saves more than its launch and its share of the transfers cost.
const LARGE_BYTES: usize = 1 << 20;

/// One of the two devices of a program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    /// The CPU.
    Near,
    /// The device of large blocks, which is reached only by transfers.
    Far,
}

/// What the environment asks for.
struct Policy {
    device: String,
    large_bytes: Option<usize>,
}

/// The far device once it has been looked for, and `None` if there is none.
static FAR: OnceLock<Result<Option<Device>>> = OnceLock::new();

fn setting(variable: &str) -> Option<String> {
    let value = std::env::var_os(variable)?.to_string_lossy().trim().to_ascii_lowercase();
    Some(value).filter(|value| !value.is_empty())
}

impl Policy {
    fn from_environment() -> Result<Self> {
        Site::prepare();
        let device = setting("VSIP_DEVICE").unwrap_or_else(|| "auto".into());
        let large_bytes = match (setting("VSIP_LARGE_BYTES"), device.as_str()) {
            (Some(text), _) => Some(text.parse().map_err(|_| {
                misuse(format_args!("VSIP_LARGE_BYTES is {text:?}, and must be a number of bytes"))
            })?),
            (None, "auto") => Some(LARGE_BYTES),
            (None, "cpu") => None,
            (None, _) => Some(0),
        };
        Ok(Self { device, large_bytes })
    }

    fn open(&self) -> Result<Option<Device>> {
        match self.device.as_str() {
            "auto" => Ok(Some(Device::auto()).filter(|device| !device.is_cpu())),
            // A second CPU device stands in for a GPU, transfers and all.
            "cpu" => Device::builder("cpu").open().map(Some),
            name => Device::named(name)
                .map(Some)
                .map_err(|error| misuse(format_args!("VSIP_DEVICE={name}: {error}"))),
        }
    }
}

impl Site {
    /// Makes the CPU the default device, as it must be before any array is made, or that would open a GPU.
    #[inline]
    pub fn prepare() {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(|| Device::cpu().make_default());
    }

    /// Where a block of this size lives.
    pub fn for_block(bytes: usize) -> Result<Self> {
        static POLICY: OnceLock<Result<Policy>> = OnceLock::new();
        let policy = POLICY.get_or_init(Policy::from_environment).as_ref().map_err(Clone::clone)?;
        if policy.large_bytes.is_none_or(|large| bytes < large) {
            return Ok(Self::Near);
        }
        let far = FAR.get_or_init(|| policy.open()).as_ref().map_err(Clone::clone)?;
        Ok(if far.is_some() { Self::Far } else { Self::Near })
    }

    /// Where `array` is.
    #[inline]
    pub fn of<E: Element, D: Dimension>(array: &Array<E, D>) -> Self {
        Self::of_node(bridge::node(array))
    }

    /// The same for an array of any type.
    #[inline]
    pub fn of_node(node: &Node) -> Self {
        if Self::far_device().is_some_and(|far| node.context() == bridge::context(far)) {
            Self::Far
        } else {
            Self::Near
        }
    }

    /// The far device, if it has been opened.
    #[inline]
    pub fn far_device() -> Option<&'static Device> {
        FAR.get()?.as_ref().ok()?.as_ref()
    }

    /// The devices that are open.
    pub fn devices() -> impl Iterator<Item = Device> {
        [Device::cpu()].into_iter().chain(Self::far_device().cloned())
    }

    /// The same value here.
    pub fn fetch(self, node: &Node) -> Node {
        node.transfer(bridge::context(&self.device()))
    }

    pub fn device(self) -> Device {
        match self {
            Self::Near => Device::cpu(),
            Self::Far => Self::far_device().expect("a block has been placed there").clone(),
        }
    }

    /// Runs `body`, whose new arrays go here. The CPU is the default outside any such scope.
    #[inline]
    pub fn scope<R>(self, body: impl FnOnce() -> R) -> R {
        if self == Self::Near { body() } else { self.device().scope(body) }
    }
}
