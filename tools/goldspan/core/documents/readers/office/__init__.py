"""Word, PowerPoint and Excel: zipped XML parts, with drawings and equations in common."""
