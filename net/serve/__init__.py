"""Many tables in one process, at one address: `farkle serve`."""
