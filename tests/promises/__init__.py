"""The two promises: released programs keep working, and released files keep their meaning.

Edit what is here only to correct a wrong result. A new release adds files and tests beside the old ones.
"""
