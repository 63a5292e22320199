"""Values as JSON and back.

    value ─snapshot─► copy ─writer─► text ─plain─► plain data ─migrations─► ─reader─► value

Only the snapshot is taken on the game's thread. The writer and the reader both follow `shapes`, so
the one accepts exactly what the other can give back.
"""
