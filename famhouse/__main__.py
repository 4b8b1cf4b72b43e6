from famhouse.cli.main import main

main()
