//! A block's value, as array calls see it.
//!
//! A write of the whole block replaces the value, and costs nothing until it is read. A write of a
//! part is one of the library's lazy writes, so a chain of calls through subviews fuses as well.

use vsip::{Array, Axis, Element, IxDyn, Result, Vector};

use super::{Kept, Layout, Site};

/// A new block up to this length is filled at once, since small calls will want its memory.
const FILLED_LEN: usize = 4096;

pub struct Contents<E> {
    home: Site,
    len: usize,
    /// The elements in row-major order, in whichever shape they were last written.
    value: Kept<E, IxDyn>,
    /// Whether a write of a part may be waiting in it.
    has_lazy_writes: bool,
}

impl<E: Element> Contents<E> {
    pub fn new(home: Site, value: Array<E, IxDyn>) -> Self {
        Self { home, len: value.len(), value: Kept::new(value), has_lazy_writes: false }
    }

    pub fn zeros(home: Site, len: usize) -> Self {
        let zeros = match home {
            Site::Near if len <= FILLED_LEN => Vector::from(vec![E::default(); len]),
            _ => home.scope(|| Vector::zeros(len)),
        };
        Self::new(home, zeros.into_dyn())
    }

    #[inline]
    pub fn read(&mut self, layout: &Layout, site: Site) -> Result<Array<E, IxDyn>> {
        let is_as_written = !self.has_lazy_writes
            && layout.is_whole(self.len)
            && self.value.anywhere().shape().iter().eq(&*layout.shape());
        if is_as_written { Ok(self.value.at(site).clone()) } else { self.read_view(layout, site) }
    }

    fn read_view(&mut self, layout: &Layout, site: Site) -> Result<Array<E, IxDyn>> {
        let part = |whole: &Array<E, IxDyn>| {
            whole.try_strided(layout.offset, &*layout.shape(), layout.strides())
        };
        if !self.has_lazy_writes {
            return part(self.value.at(site));
        }
        // A copy of the whole at the other site would have to make the writes.
        let found = part(self.value.anywhere())?;
        self.has_lazy_writes = !layout.is_whole(self.len);
        Ok(Kept::new(found).into_array(site))
    }

    pub fn write(&mut self, layout: &Layout, value: Array<E, IxDyn>) -> Result<()> {
        self.has_lazy_writes = !layout.is_whole(self.len);
        if !self.has_lazy_writes {
            self.value = Kept::new(value);
            return Ok(());
        }
        let value = Kept::new(value).into_array(self.home);
        self.value.only_at(self.home).try_assign_strided_lazily(
            layout.offset,
            layout.strides(),
            value,
        )
    }

    pub fn scatter(&mut self, places: Vector<usize>, values: Vector<E>) -> Result<()> {
        let (whole, device) = (self.value.only_at(self.home), self.home.device());
        *whole = whole.flatten().into_dyn();
        whole.try_scatter(Axis(0), &places.to_device(&device), values.to_device(&device).into_dyn())
    }

    /// Does all the work that is pending.
    pub fn store(&mut self) -> Result<()> {
        self.has_lazy_writes = false;
        self.value.anywhere().eval()
    }

    /// The elements on the CPU.
    #[inline(never)]
    pub fn as_slice(&mut self) -> Result<&[E]> {
        self.has_lazy_writes = false;
        self.value.at(Site::Near).as_slice()
    }

    /// The same, for writing.
    #[inline(never)]
    pub fn as_slice_mut(&mut self) -> Result<&mut [E]> {
        self.has_lazy_writes = false;
        self.value.only_at(Site::Near).as_slice_mut()
    }

    /// All the elements in row-major order, wherever they are.
    pub fn whole(&self) -> &Array<E, IxDyn> {
        self.value.anywhere()
    }
}
