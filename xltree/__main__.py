from xltree.cli import main

raise SystemExit(main())
