"""Text that was not there when an item was recorded, and that bears on the item."""
