from phrasebeam.commands import main

main()
